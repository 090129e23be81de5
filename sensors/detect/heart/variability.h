#pragma once

#include <cmath>
#include <optional>

#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/dsp/ring.h"

namespace tarrean {

/// RMSSD over about the last minute. One premature or missed beat would swamp it, so an interval far from
/// its neighbours is left out, with both of its differences.
class Variability {
 public:
  /// Takes an interval in seconds. Gives milliseconds, once there is enough to go by.
  std::optional<double> add(double interval) {
    recent_.push(interval);
    const double usual = recent_.median();
    const bool normal = std::abs(interval - usual) < 0.2 * usual;
    const double change = interval - recent_.ago(1);
    if (normal && previous_normal_ && std::abs(change) < 0.2 * usual) changes_.push(squared(change));
    previous_normal_ = normal;
    if (changes_.size() < 5) return std::nullopt;
    return 1000 * std::sqrt(changes_.sum_of_latest(changes_.size()) / static_cast<double>(changes_.size()));
  }

  /// The next interval does not follow on from the last.
  void interrupt() { previous_normal_ = false; }

 private:
  Ring<double, 7> recent_;
  Ring<double, 64> changes_;
  bool previous_normal_ = false;
};

}  // namespace tarrean
