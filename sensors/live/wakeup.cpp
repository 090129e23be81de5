#include "sensors/live/wakeup.h"

#include <sys/eventfd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <utility>
#include <vector>

#include "base/platform/mutex.h"

namespace tarrean {

struct Wakeup::Reader : std::enable_shared_from_this<Reader> {
  /// Stays open for as long as a trigger is left.
  struct Counter {
    ~Counter() { close(descriptor); }
    int descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  };

  Reader(boost::asio::io_context& io, std::function<void()> to)
      : handler(std::move(to)), stream(io, fcntl(counter->descriptor, F_DUPFD_CLOEXEC, 0)) {}

  void await() {
    stream.async_read_some(boost::asio::buffer(&count, sizeof count),
                           [weak = weak_from_this()](const auto& failure, std::size_t) {
                             const std::shared_ptr<Reader> self = weak.lock();
                             if (failure || !self) return;
                             self->await();
                             self->handler();
                           });
  }

  std::function<void()> handler;
  std::shared_ptr<Counter> counter = std::make_shared<Counter>();
  eventfd_t count = 0;
  boost::asio::posix::stream_descriptor stream;
};

Wakeup::Wakeup(boost::asio::io_context& io, std::function<void()> handler)
    : reader_(std::make_shared<Reader>(io, std::move(handler))) {
  reader_->await();
}

std::function<void()> Wakeup::trigger() const {
  return [counter = reader_->counter] { eventfd_write(counter->descriptor, 1); };
}

struct TaskQueue::Waiting {
  std::vector<Task> take() {
    const std::scoped_lock lock(mutex);
    return std::exchange(tasks, {});
  }

  Mutex mutex;
  std::vector<Task> tasks;
};

TaskQueue::TaskQueue(boost::asio::io_context& io)
    : waiting_(std::make_shared<Waiting>()),
      // Each as a handler of its own, so that one that throws loses no other.
      wakeup_(io,
              [&io, waiting = waiting_] {
                for (Task& task : waiting->take()) boost::asio::post(io, std::move(task));
              }),
      poster_([weak = std::weak_ptr(waiting_), trigger = wakeup_.trigger()](Task task) {
        if (const auto waiting = weak.lock()) {
          const std::scoped_lock lock(waiting->mutex);
          waiting->tasks.push_back(std::move(task));
        }
        trigger();
      }) {}

}  // namespace tarrean
