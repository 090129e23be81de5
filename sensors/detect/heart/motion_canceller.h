#pragma once

#include <array>

#include "sensors/detect/dsp/ring.h"

namespace tarrean {

/// The latest eight seconds of one channel at 25 frames a second, oldest first.
using PulseWindow = std::array<double, 200>;

/// Takes out of an optical channel whatever a short filter of the acceleration explains, by least squares
/// over the last seconds.
class MotionCanceller {
 public:
  using History = Ring<double, 256>;
  using Axes = std::array<History, 3>;

  /// Call once a frame, with the acceleration in g.
  void learn(const History& optical, const Axes& axes);

  PulseWindow cleaned(const History& optical, const Axes& axes) const;

 private:
  static constexpr std::size_t taps = 4, inputs = 3 * taps;
  using Inputs = std::array<double, inputs>;

  static Inputs inputs_at(const Axes& axes, std::size_t age);
  Inputs weights() const;

  std::array<Inputs, inputs> covariance_{};
  Inputs correlation_{};
};

}  // namespace tarrean
