#pragma once

#include <array>
#include <cmath>

#include "sensors/detect/dsp/ring.h"

namespace tarrean {

/// Weighs bursts by their place in the rhythm. It keeps a chance for each recent burst that it was the latest
/// true beat, so one false beat does not throw the next ones off. `noisy` is from 0 to 1 throughout.
class HeartRhythm {
 public:
  /// The chance that a burst at `time` is a beat, given the log odds from its looks.
  double weigh(double time, double evidence, double noisy);

  void learn(double interval, double noisy);

  double usual_interval() const { return intervals_.size() < 3 ? 0.8 : intervals_.median(); }

 private:
  struct LatestBeat {
    double time = -HUGE_VAL;
    double chance = 1;
    double patience = 1;  // what has been taken off `chance` for the beats that should have followed
  };

  std::array<LatestBeat, 12> guesses_;
  Ring<double, 12> intervals_, deviations_;
  unsigned doubted_ = 0;
};

}  // namespace tarrean
