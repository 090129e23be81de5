// Breaths from a belt, an impedance lead or a flow sensor. A breath is a rise and a fall that are both a fair
// share of recent breaths' depth, which leaves out the ripple that the heart adds.

#include "sensors/detect/detectors.h"
#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/event_rate.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

constexpr double band_delay = 0.55;     // seconds
constexpr double least_depth = 0.3;     // of a usual breath
constexpr double longest_breath = 30;   // seconds
constexpr double wave_memory = 60;      // seconds
constexpr double counting_window = 30;  // seconds

class BreathTracker {
 public:
  static constexpr WaveRules rules{.rate = 25, .longest_gap = 10, .frozen_after = 15};

  explicit BreathTracker(int /*channels*/) {}

  void add(double time, const Channels& frame, const Report& report) {
    now_ = time;
    const double prompt_level = smooth_(frame[0]), level = smooth_again_(prompt_level);
    if (!level_) extreme_ = turn_ = {time, level};
    slope_power_.add(squared(level - level_.value_or(level)));
    hiss_power_.add(squared(hiss_(frame[0])));
    level_ = level;

    const double beyond = (rising_ ? 1 : -1) * (level - extreme_.level);
    if (beyond > 0) {
      // On a plateau the turn stays where the plateau began.
      extreme_ = {beyond > 0.002 * swing() ? time : extreme_.time, level};
    } else if (-beyond > least_swing()) {
      if (rising_ && swings_.size() >= 2) breathe(extreme_.time - band_delay, report);
      swings_.push(swing());
      turn_ = {time, extreme_.level};
      extreme_ = {time, level};
      rising_ = !rising_;
    }
    follow_wave(prompt_level, report);
  }

  /// Off the body there is only hiss, which the smoothing all but removes.
  double quality() const {
    if (now_ - turn_.time > longest_breath) return 0;
    return ramp(std::sqrt(slope_power_.mean() / (hiss_power_.mean() + 1e-200)), 0.04, 0.16);
  }

 private:
  struct Point {
    double time = 0, level = 0;
  };

  double swing() const { return std::abs(extreme_.level - turn_.level); }

  /// Falls while no breath comes, so that shallower breathing is found again.
  double least_swing() const {
    const double depth = swings_.size() < 3 ? std::max(swings_.quantile(1), swing()) : swings_.quantile(0.75);
    return least_depth * depth * std::exp(-std::max(0.0, now_ - turn_.time - 5) / 10);
  }

  /// Between the lowest and the highest of late, which close in on a shallower breath within a few.
  void follow_wave(double level, const Report& report) {
    if (swings_.empty()) lowest_ = highest_ = level;
    const double closing = (highest_ - lowest_) / (wave_memory * rules.rate);
    lowest_ = std::min(level, lowest_ + closing);
    highest_ = std::max(level, highest_ - closing);
    // In a held breath the range must not close on the heart's ripple.
    const double range = std::max(highest_ - lowest_, 0.5 * swings_.median());
    if (rate_.count() > 0 && quality() >= 0.5 && range > 0)
      report.level(Signal::breath_wave,
                   std::clamp(0.5 + (level - (lowest_ + highest_) / 2) / range, 0.0, 1.0));
  }

  void breathe(double time, const Report& report) {
    if (quality() < 0.5) return rate_.clear();
    rate_.add(time);
    report.event(Signal::breath, time);
    if (const auto rate = rate_.per_minute()) report.level(Signal::breath_rate, *rate);
  }

  Butterworth smooth_ = Butterworth::low_pass(0.8, rules.rate), smooth_again_ = smooth_;
  Butterworth hiss_ = Butterworth::high_pass(2, rules.rate);
  FadingMean slope_power_{4 * rules.rate}, hiss_power_{4 * rules.rate};
  std::optional<double> level_;
  Ring<double, 16> swings_;
  Point extreme_, turn_;
  double now_ = 0, lowest_ = 0, highest_ = 0;
  bool rising_ = true;
  EventRate rate_{counting_window};
};

}  // namespace

std::unique_ptr<Detector> make_breath_detector() { return std::make_unique<WaveDetector<BreathTracker>>(); }

}  // namespace tarrean
