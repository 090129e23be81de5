#pragma once

#include <array>
#include <cmath>
#include <numeric>

namespace tarrean {

/// The mean shape of recent beats, whatever their size.
template <std::size_t Length>
class UsualShape {
 public:
  using Shape = std::array<double, Length>;

  /// Correlation, from -1 to 1; 0 before anything is learned.
  double likeness(const Shape& shape) const { return dot(shape, usual_) / length_of(shape); }

  /// `weight` is beside 1 for all that went before.
  void learn(const Shape& shape, double weight) {
    const double scale = weight / length_of(shape);
    for (std::size_t index = 0; index < Length; ++index) usual_[index] += scale * shape[index];
    const double length = length_of(usual_);
    for (double& value : usual_) value /= length;
  }

 private:
  static double dot(const Shape& one, const Shape& other) {
    return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
  }
  static double length_of(const Shape& shape) { return std::sqrt(dot(shape, shape) + 1e-200); }

  Shape usual_{};
};

}  // namespace tarrean
