#pragma once

#include <array>

#include "sensors/detect/dsp/filters.h"

namespace tarrean {

using Vector = std::array<double, 3>;

/// What the body does, in m/s².
struct Movement {
  double bounce = 0;  // up and down; it may stand on a constant
  double power = 0;   // the squared length of the acceleration without gravity
};

/// Finds gravity, and from it the unit: m/s², g, milli-g or a chip's counts. A sensor that has already taken
/// gravity out is read as m/s², and its bounce is taken along the line that it moves on most.
class Gravity {
 public:
  explicit Gravity(double rate);

  Movement add(const Vector& acceleration);

 private:
  double along_main_axis(const Vector& moving);

  std::array<FadingMean, 3> mean_, axis_;
  std::array<BandPass, 3> step_band_;
  FadingMean mean_length_, length_;
  Polarity polarity_;
};

}  // namespace tarrean
