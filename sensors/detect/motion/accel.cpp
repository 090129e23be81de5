// An accelerometer worn or held any way up: how much it moves, its sudden movements, and steps.

#include "sensors/detect/detectors.h"
#include "sensors/detect/motion/gravity.h"
#include "sensors/detect/motion/steps.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

/// Sudden movements: peaks of the bounce that stand out from the last seconds.
class Onsets {
 public:
  void add(double time, double bounce, const Report& report) {
    levels_.push(band_(bounce));
    const double usual = std::sqrt(power_.add(squared(levels_.ago(0))));
    const double peak = levels_.ago(1);
    if (peak <= levels_.ago(0) || peak < levels_.ago(2)) return;
    // A landing rings on, so for a while only a harder one counts.
    const double echo = last_peak_ * 1.5 * ramp(time - last_at_, 0.35, 0.1);
    if (peak < std::max({least_peak, 0.5 * usual, echo}) || time - last_at_ < shortest_gap) return;
    last_at_ = time;
    last_peak_ = peak;
    report.event(Signal::onset, time - filter_delay, peak / (peak + middling_peak));
  }

 private:
  static constexpr double least_peak = 1, middling_peak = 5;         // m/s²
  static constexpr double shortest_gap = 0.12, filter_delay = 0.05;  // seconds

  BandPass band_{0.5, 6, Steps::rate};
  Ring<double, 4> levels_;
  FadingMean power_{3 * Steps::rate};
  double last_at_ = -HUGE_VAL, last_peak_ = 0;
};

class AccelTracker {
 public:
  static constexpr WaveRules rules{
      .rate = Steps::rate, .longest_gap = 1.5, .frozen_after = 1, .zero_is_missing = true, .free_jump = 3};

  explicit AccelTracker(int /*channels*/) {}

  void add(double time, const Channels& frame, const Report& report) {
    const Movement movement = gravity_.add({frame[0], frame[1], frame[2]});
    power_.add(movement.power);
    if (tenth_second_.due(time)) report.level(Signal::motion, std::sqrt(power_.mean()));
    onsets_.add(time, movement.bounce, report);
    steps_.add(time, movement.bounce, report);
  }

  static double quality() { return 1; }

 private:
  Gravity gravity_{rules.rate};
  FadingMean power_{0.5 * rules.rate};
  Every tenth_second_{0.1};
  Onsets onsets_;
  Steps steps_;
};

}  // namespace

std::unique_ptr<Detector> make_accel_detector() { return std::make_unique<WaveDetector<AccelTracker>>(); }

}  // namespace tarrean
