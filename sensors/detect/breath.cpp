// Breaths from a belt, an impedance lead or a flow sensor. A breath is a rise and a fall that are both a fair
// share of recent breaths' depth, which leaves out the ripple that the heart adds.

#include "sensors/detect/detectors.h"
#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/event_rate.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

class BreathTracker {
 public:
  static constexpr WaveRules rules{.rate = 25, .longest_gap = 10, .frozen_after = 15};

  explicit BreathTracker(int /*channels*/) {}

  void add(double time, const Channels& frame, const Report& report) {
    const double fine = fine_(frame[0]);
    const double level = smooth_again_(smooth_(fine));
    signal_power_.add(squared(level - previous_.value_or(level)));
    noise_power_.add(squared(hiss_(frame[0])));
    if (!previous_) extreme_ = turn_ = level, turned_at_ = time;
    previous_ = level;
    now_ = time;

    const double beyond = rising_ ? level - extreme_ : extreme_ - level;
    if (beyond > 0) {
      extreme_ = level;
      if (beyond > 0.002 * std::abs(extreme_ - turn_)) extreme_at_ = time;
    } else if (-beyond > least_swing()) {
      if (rising_ && !swings_.empty()) breathe(extreme_at_ - filter_delay, report);
      swings_.push(std::abs(extreme_ - turn_));
      turn_ = extreme_;
      turned_at_ = extreme_at_ = time;
      extreme_ = level;
      rising_ = !rising_;
    }
  }

  double quality() const {
    return now_ - turned_at_ > 30
               ? 0
               : ramp(std::sqrt(signal_power_.mean() / (noise_power_.mean() + 1e-300)), 0.03, 0.09);
  }

 private:
  const double cutoff = 0.8;
  const double filter_delay = 0.45 / cutoff + 0.1;

  /// Falls while no breath comes, so that shallower breathing is found again.
  double least_swing() const {
    const double depth = swings_.size() < 3 ? std::max(swings_.quantile(1), std::abs(extreme_ - turn_))
                                            : swings_.quantile(0.75);
    return 0.3 * depth * std::exp(-std::max(0.0, now_ - turned_at_ - 5) / 10);
  }

  void breathe(double time, const Report& report) {
    if (quality() < 0.5) return rate_.clear();
    rate_.add(time);
    report.event(Signal::breath, time);
    if (const auto rate = rate_.per_minute()) report.level(Signal::breath_rate, *rate);
  }

  Butterworth fine_ = Butterworth::low_pass(3, rules.rate);
  Butterworth hiss_ = Butterworth::high_pass(3, rules.rate);
  Butterworth smooth_ = Butterworth::low_pass(cutoff, rules.rate), smooth_again_ = smooth_;
  FadingMean signal_power_{5 * rules.rate}, noise_power_{5 * rules.rate};
  std::optional<double> previous_;
  Ring<double, 16> swings_;
  double extreme_ = 0, extreme_at_ = 0, turn_ = 0, turned_at_ = 0, now_ = 0;
  bool rising_ = true;
  EventRate rate_{30};
};

}  // namespace

std::unique_ptr<Detector> make_breath_detector() { return std::make_unique<WaveDetector<BreathTracker>>(); }

}  // namespace tarrean
