#include "base/platform/threads.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tarrean {
namespace {

/// Above every ordinary thread, and below a JACK server's usual 10: its audio must not wait for our notes.
constexpr int real_time_level = 4;

}  // namespace

void Semaphore::wait() noexcept {
  sem_wait(&semaphore_);
  while (sem_trywait(&semaphore_) == 0) continue;
}

void Semaphore::wait_until(Clock::Point deadline) noexcept {
  const std::int64_t nanoseconds = Duration(deadline.time_since_epoch()).count();
  const timespec until{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  sem_clockwait(&semaphore_, CLOCK_MONOTONIC, &until);
  while (sem_trywait(&semaphore_) == 0) continue;
}

void sharpen_timers() { prctl(PR_SET_TIMERSLACK, 1); }

void move_to_background() {
  const sched_param level{0};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &level);
  // Linux keeps a nice value for each thread.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + 10);
}

bool set_up_thread(std::thread& thread, const char* name, Priority priority) {
  pthread_setname_np(thread.native_handle(), name);
  const sched_param level{real_time_level};
  return priority == Priority::ordinary ||
         pthread_setschedparam(thread.native_handle(), SCHED_FIFO, &level) == 0;
}

}  // namespace tarrean
