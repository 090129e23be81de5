#pragma once

#include <vector>

#include "base/time.h"

namespace tarrean {

/// A simulated MIDI clock of one minute.
struct ClockTrial {
  double bpm = 120;
  double final_bpm = bpm;  // reached over `change`, from `changes_at` on
  Duration change{};
  Instant changes_at = std::chrono::seconds(20);
  Duration jitter{};     // each clock is off by up to so much, either way
  Duration buffer{};     // or the sender gathers clocks into periods this long; their mean delay is taken off
  bool held_up = false;  // every 5 s, for 50 ms
  unsigned seed = 1;
};

/// How far each of our sixteenths lies from the clock's true one, in milliseconds, from the second bar on.
std::vector<double> measure_following(const ClockTrial& trial);

}  // namespace tarrean
