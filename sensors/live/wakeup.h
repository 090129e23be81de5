#pragma once

#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}

namespace tarrean {

// Ways into an Asio loop from other threads. Asio's own `post` takes a plain mutex, which the main thread
// must not share while it has real-time priority. Both belong to the loop's thread and must not outlive the
// loop. The functions that they hand out may be called on any thread, and do nothing once they are gone.

/// Calls a handler on the loop, once for any number of triggers.
class Wakeup {
 public:
  Wakeup(boost::asio::io_context& io, std::function<void()> handler);

  /// Calling it neither blocks nor allocates.
  std::function<void()> trigger() const;

 private:
  struct Reader;
  std::shared_ptr<Reader> reader_;
};

/// Runs tasks on the loop, in the order in which they were posted.
class TaskQueue {
 public:
  using Task = std::function<void()>;

  explicit TaskQueue(boost::asio::io_context& io);

  /// Calling it takes a Mutex.
  const std::function<void(Task)>& poster() const { return poster_; }
  void post(Task task) const { poster_(std::move(task)); }

 private:
  struct Waiting;
  std::shared_ptr<Waiting> waiting_;
  Wakeup wakeup_;
  std::function<void(Task)> poster_;
};

}  // namespace tarrean
