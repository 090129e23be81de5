// Skin conductance. A response is an unbroken rise that is large enough, told at its peak. Arousal follows
// how much the skin has risen lately, in proportion to its level, so that it needs no unit.

#include "sensors/detect/detectors.h"
#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

constexpr double least_microsiemens = 0.05;  // the usual criterion for a response
constexpr double most_microsiemens = 60;     // a higher level is in a converter's counts…
constexpr double least_share = 0.01;         // …and a response is then this share of it
constexpr double smoothing_delay = 0.45;     // seconds
constexpr double arousal_memory = 15;        // seconds
constexpr double half_arousal = 0.05;        // the recent rise, as a share of the level, that gives 0.5

class EdaTracker {
 public:
  static constexpr WaveRules rules{
      .rate = 20, .longest_gap = 3, .frozen_after = 30, .zero_is_missing = true, .free_jump = 0.05};

  explicit EdaTracker(int /*channels*/) {}

  void add(double time, const Channels& frame, const Report& report) {
    const double level = std::abs(smooth_again_(smooth_(frame[0])));
    const double noise = std::sqrt(noise_power_.add(squared(hiss_(frame[0]))));
    const double slope = (level - level_.value_or(level)) * rules.rate;
    level_ = level;
    // Off the skin, a sensor reads next to nothing, or jumps about.
    quality_ = level > 0 ? ramp(noise / level, 0.06, 0.02) : 0;
    if (quality_ < 0.5) {
      rise_ = 0;
      return;
    }

    const bool in_microsiemens = level > least_microsiemens && level < most_microsiemens;
    const double least = std::max(in_microsiemens ? least_microsiemens : least_share * level, 3 * noise);
    // Counts may stand for resistance, which falls with sweat. Either way a response is quick and its
    // recovery slow.
    const double sign = in_microsiemens ? 1 : polarity_.add(std::abs(slope) > least ? slope : 0);
    drive_ *= 1 - 1 / (arousal_memory * rules.rate);
    if (sign * slope > 0.02 * least) {
      const double gain = std::abs(slope) / rules.rate;
      rise_ += gain;
      if (rise_ > least / 2) drive_ += gain / level;
    } else {
      if (rise_ >= least && sign == sign_) report.event(Signal::response, time - smoothing_delay, rise_);
      rise_ = 0;
    }
    sign_ = sign;
    if (quarter_second_.due(time)) report.level(Signal::arousal, drive_ / (drive_ + half_arousal));
  }

  double quality() const { return quality_; }

 private:
  Butterworth smooth_ = Butterworth::low_pass(1, rules.rate), smooth_again_ = smooth_;
  Butterworth hiss_ = Butterworth::high_pass(2, rules.rate);
  FadingMean noise_power_{rules.rate};
  std::optional<double> level_;
  Polarity polarity_{120 * rules.rate};
  double sign_ = 1, rise_ = 0, drive_ = 0, quality_ = 0;
  Every quarter_second_{0.25};
};

}  // namespace

std::unique_ptr<Detector> make_eda_detector() { return std::make_unique<WaveDetector<EdaTracker>>(); }

}  // namespace tarrean
