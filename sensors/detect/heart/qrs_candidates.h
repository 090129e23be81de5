#pragma once

#include <array>
#include <optional>

#include "sensors/detect/dsp/ring.h"

namespace tarrean {

/// A burst of steep slopes in an ECG: a QRS complex, a T wave or noise.
struct QrsCandidate {
  using Shape = std::array<double, 24>;

  double time = 0;
  double size = 0;   // log of the RMS slope
  double floor = 0;  // the same, for the quiet parts of the last two seconds
  /// The slopes around it. Slopes, as baseline wander and electrode motion are mostly slow.
  std::array<double, 2 * std::tuple_size_v<Shape> + 16> slopes{};
};

/// Finds every burst that is the steepest of its neighbourhood, `delay` seconds after it.
class QrsCandidates {
 public:
  static constexpr double rate = 300;  // so that means of 6 and of 5 frames cancel 50 and 60 Hz mains

  std::optional<QrsCandidate> add(double time, double value);

 private:
  Ring<double, 8> values_, without_50_;
  Ring<double, 128> smooth_, slopes_, energy_;
  Ring<double, 64> background_;
  std::size_t frames_ = 0;
};

}  // namespace tarrean
