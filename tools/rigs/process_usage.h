#pragma once

#include <fmt/core.h>

#include <ctime>

#include "base/platform/clock.h"
#include "base/platform/files.h"

namespace tarrean {

inline double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

/// That this thread has spent on the processor.
inline double thread_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

/// What a process has used so far.
struct ProcessUsage {
  pid_t process;

  double seconds() const {
    clockid_t clock{};
    clock_getcpuclockid(process, &clock);
    return seconds_on(clock);
  }

  /// `label`: a line of /proc/PID/status, such as "VmRSS:".
  double megabytes(std::string_view label) const {
    const std::string status = read_file(fmt::format("/proc/{}/status", process), 1 << 20);
    return std::stod(status.substr(status.find(label) + label.size())) * 1024 / 1e6;
  }
};

/// The share of a core that a process uses from now on.
class CoreShare {
 public:
  explicit CoreShare(pid_t process) : usage_{process}, before_(usage_.seconds()) {}
  double percent() const { return 100 * (usage_.seconds() - before_) / to_seconds(clock_.now()); }

 private:
  ProcessUsage usage_;
  double before_;
  Clock clock_;
};

}  // namespace tarrean
