#pragma once

#include <algorithm>

#include "base/time.h"

namespace tarrean {

/// One look at the machine's two clocks.
struct ClockReading {
  Duration steady{};  // never jumps, but starts anew with the machine
  double date = 0;    // seconds since 1970

  static ClockReading now() {
    return {std::chrono::steady_clock::now().time_since_epoch(),
            to_seconds(std::chrono::system_clock::now().time_since_epoch())};
  }
};

/// The seconds by which stored things age. Each step is the larger of what the two clocks tell, so a date
/// that is set back keeps nothing for longer, and the time without power counts.
struct RetentionClock {
  /// A board without a battery starts in 1970. Such a date is ignored, or the right one would age everything.
  static constexpr double earliest_date = 1'735'689'600;  // 2025

  double seconds = earliest_date;
  double date = earliest_date;  // at the last step, as far as it is known

  void advance(Duration elapsed, double new_date) {
    const double step = to_seconds(elapsed);
    if (new_date < earliest_date) new_date = date + step;
    seconds += std::max(step, new_date - date);
    date = new_date;
  }
};

}  // namespace tarrean
