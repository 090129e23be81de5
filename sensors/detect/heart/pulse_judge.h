#pragma once

#include <cstdint>

#include "sensors/detect/heart/pulses.h"

namespace tarrean {

/// Tells heartbeats from what a sensor sees as a finger leaves it, and afterwards. Each pulse is evidence for
/// or against a finger, as a log of odds, by its shape, its size and its time. The sum is bounded, so a few
/// pulses turn it either way. The weights were fitted to resting recordings with simulated lifts.
class PulseJudge {
 public:
  enum class Verdict : std::uint8_t { noise, beat, beat_of_new_finger };

  /// `period`: the expected seconds between pulses.
  Verdict judge(const Pulse& pulse, double period);

  bool trusts() const { return known_ > 0; }

 private:
  double known_ = -HUGE_VAL;                  // for the finger whose shape and size are the usual ones
  double fresh_ = 0;                          // for another, whose pulses are only like each other
  Ring<double, 5> heights_, steepest_;        // of tall beats
  double last_time_ = -1e3, last_gap_ = 1e3;  // of tall pulses
  double last_beat_ = -HUGE_VAL;              // of tall pulses
};

}  // namespace tarrean
