#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace tarrean {

/// Bins that lie evenly in the logarithm of a positive value, the first at `least` and the last at `most`.
struct LogScale {
  double least, most;
  int bins;

  /// In bins, and held to the scale.
  double place_of(double value) const {
    return std::clamp(std::log(value / least) / std::log(most / least), 0.0, 1.0) * (bins - 1);
  }
  double value_at(double place) const { return least * std::pow(most / least, place / (bins - 1)); }
};

/// Shares a weight of 1 between the two bins around `place`, which is not negative. The bins form a ring.
inline void mark_place(std::span<float> bins, double place) {
  const auto below = static_cast<std::size_t>(place);
  const auto share = float(place - double(below));
  bins[below % bins.size()] += 1 - share;
  bins[(below + 1) % bins.size()] += share;
}

/// Reads between the same two bins.
inline float read_place(std::span<const float> bins, double place) {
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(bins[below % bins.size()], bins[(below + 1) % bins.size()], float(place - double(below)));
}

}  // namespace tarrean
