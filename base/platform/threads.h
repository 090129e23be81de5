#pragma once

#include <semaphore.h>

#include <thread>

#include "base/platform/clock.h"

namespace tarrean {

/// Wakes one thread. Posting never blocks or allocates, and a post before the wait is not lost.
/// (The timed wait of libstdc++ 12's semaphore spins and yields first, which costs CPU and punctuality.)
class Semaphore {
 public:
  Semaphore() { sem_init(&semaphore_, 0, 0); }
  Semaphore(const Semaphore&) = delete;
  ~Semaphore() { sem_destroy(&semaphore_); }

  void post() noexcept { sem_post(&semaphore_); }

  /// Both may return early. Either answers every post so far.
  void wait() noexcept;
  void wait_until(Clock::Point deadline) noexcept;

 private:
  sem_t semaphore_;
};

enum class Priority : bool { ordinary, real_time };

/// For the calling thread. Without real-time priority, Linux would add 50 µs to each of its sleeps.
void sharpen_timers();

/// For good, the calling thread interrupts no other when it wakes, and gets a tenth of a busy core.
void move_to_background();

/// Names a thread, and asks for its priority. False if real-time priority was wanted and refused.
bool set_up_thread(std::thread& thread, const char* name, Priority priority);

}  // namespace tarrean
