#include "sensors/detect/heart/pulses.h"

#include <utility>

#include "sensors/detect/heart/limits.h"

namespace tarrean {
namespace {

// In frames.
constexpr std::size_t pulse_look_ahead = 15;
constexpr std::size_t fall_length = 24;        // after a pulse is found, until its whole shape is known
constexpr std::size_t soonest_premature = 38;  // before that, a small wave is the dicrotic one

constexpr double filter_delay = 0.04;  // seconds

/// Clipped, so that one jolt cannot turn the signal over.
double skew_of(double value, FadingMean& size) {
  const double share = std::clamp(value / (size.add(std::abs(value)) + 1e-200), -4.0, 4.0);
  return share * share * share;
}

}  // namespace

template <std::size_t Length>
PulseLikeness Pulses::Shapes<Length>::compare(const Slopes& slopes, bool learns) {
  typename UsualShape<Length>::Shape shape{};
  for (std::size_t age = 0; age < Length; ++age) shape[age] = slopes.ago(age);
  const PulseLikeness likeness{usual.likeness(shape), last.likeness(shape)};
  if (!learns) return likeness;
  usual.learn(shape, std::max(0.02, 1 / ++count));
  last = {};
  last.learn(shape, 1);
  return likeness;
}

void Pulses::add_slope(double value) {
  values_.push(band_(value));
  const double swing = no_drift_(values_.ago(0)), slope = values_.ago(0) - values_.ago(1);
  band_power_.add(squared(swing));
  hiss_power_.add(squared(no_mains_(hiss_band_(value))));
  // A sensor with a high-pass filter falls as steeply as it rises, and only its narrow peaks tell which is
  // up.
  slopes_.push(slope * polarity_.add(std::cbrt(skew_of(slope, slope_size_) + skew_of(swing, swing_size_))));
}

/// Returns what was usual so long after a tall pulse. It falls fast and rises slowly, so that a premature
/// beat after every other pulse does not become usual.
double Pulses::learn_after() {
  constexpr std::size_t reach = 6;
  if (++since_tall_ >= usual_after_.size()) return 1;
  double rise = 0;
  for (std::size_t age = pulse_look_ahead - reach; age <= pulse_look_ahead + reach; ++age)
    rise = std::clamp(slopes_.ago(age) / tall_height_, rise, 1.0);
  double& usual = usual_after_[since_tall_];
  return std::exchange(usual, usual + (rise - usual) * (rise < usual ? 0.2 : 0.003));
}

std::optional<Pulse> Pulses::add(double time, double value, double period) {
  add_slope(value);
  const double usual_after = learn_after();
  if (since_tall_ == fall_length) whole_ = wholes_.compare(slopes_, true);

  const double height = slopes_.ago(pulse_look_ahead);
  if (height <= 0 || slopes_.size() < pulse_look_ahead + fall_length) return std::nullopt;
  for (std::size_t age = 0; age <= 2 * pulse_look_ahead; ++age) {
    if (slopes_.ago(age) > height) return std::nullopt;
  }
  const double age = pulse_look_ahead - peak_offset(slopes_.ago(pulse_look_ahead + 1), height,
                                                    slopes_.ago(pulse_look_ahead - 1));
  const double at = time - filter_delay - age / rate;
  // An early pulse must be nearly as tall as the last, or else stand out from the waves that usually follow
  // one, and leave room for the next. An overdue one may be ever smaller.
  const double phase = (at - last_) / period;
  double early = 0.9 * ramp(phase, 0.7, 0.55);
  if (last_was_tall_ && phase < 0.85) {
    const double unusual = 0.12 + 1.2 * usual_after;
    if (since_tall_ >= soonest_premature && (1 - phase) * period > 0.25) early = std::min(early, unusual);
    early = std::max(early, std::min(unusual, 0.35));
  }
  const double least =
      std::max(early * heights_.ago(0), 0.2 * std::exp(-0.5 * std::max(0.0, phase - 2)) * heights_.median());
  if (at - last_ < 60 / fastest_heart || height < least) return std::nullopt;

  last_ = at;
  last_was_tall_ = height > 0.4 * heights_.quantile(0.7) || phase > 2;
  heights_.push(height);
  if (last_was_tall_) since_tall_ = 0, tall_height_ = height;
  double steepest = 0;
  for (std::size_t older = 0; older < slopes_.size(); ++older)
    steepest = std::max(steepest, std::abs(slopes_.ago(older)));
  return Pulse{at, height, steepest, !last_was_tall_, rises_.compare(slopes_, last_was_tall_), whole_};
}

void Pulses::adopt_last() {
  rises_ = {rises_.last, rises_.last, 1};
  wholes_ = {wholes_.last, wholes_.last, 1};
  usual_after_.fill(1);
}

}  // namespace tarrean
