#pragma once

#include <cmath>

#include "base/time.h"

namespace tarrean {

/// A first-order lag. It is exact, so the result does not depend on how often it is called.
inline double approach(double value, double goal, Duration elapsed, Duration time_constant) {
  if (time_constant <= Duration::zero()) return goal;
  const double remaining = (value - goal) * std::exp(-to_seconds(elapsed) / to_seconds(time_constant));
  return std::abs(remaining) < 1e-9 ? goal : goal + remaining;
}

}  // namespace tarrean
