#include "sensors/detect/motion/gravity.h"

namespace tarrean {
namespace {

constexpr double one_g = 9.81;

double dot(const Vector& one, const Vector& other) {
  return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}

double length_of(const Vector& vector) { return std::sqrt(dot(vector, vector)); }

template <class Value>
std::array<Value, 3> for_each_axis(const Value& value) {
  return {value, value, value};
}

/// Swinging the sensor about shortens its mean, so a measured gravity near a usual unit is that unit.
double unit_near(double gravity) {
  for (const double usual : {1.0, one_g, 1000.0}) {
    if (gravity > 0.6 * usual && gravity < 1.4 * usual) return usual;
  }
  return gravity;
}

}  // namespace

Gravity::Gravity(double rate)
    : mean_(for_each_axis(FadingMean(rate))),
      axis_(for_each_axis(FadingMean(3 * rate))),
      step_band_(for_each_axis(BandPass(1.5, 3.5, rate))),
      mean_length_(20 * rate),
      length_(20 * rate),
      polarity_(10 * rate) {}

Movement Gravity::add(const Vector& acceleration) {
  Vector mean{}, moving{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    mean[axis] = mean_[axis].add(acceleration[axis]);
    moving[axis] = acceleration[axis] - mean[axis];
  }
  const double length = length_of(acceleration);
  const double gravity = mean_length_.add(length_of(mean));
  const bool has_gravity = gravity > 0.45 * length_.add(length) && gravity > 0.6;
  if (!has_gravity) return {along_main_axis(moving), dot(moving, moving)};
  const double scale = one_g / unit_near(gravity);
  return {scale * length, squared(scale) * dot(moving, moving)};
}

double Gravity::along_main_axis(const Vector& moving) {
  // One round of power iteration a frame, on the band in which people step.
  Vector band{}, axis{};
  for (std::size_t index = 0; index < 3; ++index) {
    band[index] = step_band_[index](moving[index]);
    axis[index] = axis_[index].mean();
  }
  if (length_of(axis) == 0) axis = band;
  const double scale = 1 / (length_of(axis) + 1e-100);
  for (std::size_t index = 0; index < 3; ++index) axis_[index].add(band[index] * dot(band, axis) * scale);
  const double along = dot(moving, axis) * scale;
  return along * polarity_.add(along);
}

}  // namespace tarrean
