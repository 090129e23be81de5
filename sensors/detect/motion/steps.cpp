#include "sensors/detect/motion/steps.h"

namespace tarrean {
namespace {

const std::size_t half_window = 22;   // frames
constexpr double longest_step = 1.6;  // seconds
constexpr double shortest_step = 0.23;
constexpr std::size_t steps_to_believe = 3;

}  // namespace

Steps::Steps() {
  for (std::size_t age = 0; age <= 2 * half_window; ++age) {
    window_.push_back((1 - std::cos(full_turn * static_cast<double>(age) / (2 * half_window))) /
                      (2 * half_window));
  }
}

void Steps::add(double time, double bounce, const Report& report) {
  bounce_.push(drift_(bounce));
  swell_.push(swell());
  trough_ = std::min(trough_ + 0.01 * (swell_.ago(0) - trough_), swell_.ago(0));
  if (swell_.ago(1) > swell_.ago(0) && swell_.ago(1) >= swell_.ago(2)) {
    const double age =
        static_cast<double>(half_window) + 1 - peak_offset(swell_.ago(2), swell_.ago(1), swell_.ago(0));
    judge(time - age / rate, swell_.ago(1) - trough_, report);
  }
  if (time - last_peak_ > longest_step + 0.3 && in_a_row_ > 0) {
    in_a_row_ = 0;
    heights_.clear();
    intervals_.clear();
    offsets_.clear();
    rate_.clear();
  }
  if (half_second_.due(time) && in_a_row_ < steps_to_believe) report.level(Signal::cadence, 0);
}

double Steps::swell() const {
  double sum = 0;
  for (std::size_t age = 0; age < window_.size(); ++age) sum += window_[age] * bounce_.ago(age);
  return sum;
}

void Steps::judge(double time, double height, const Report& report) {
  const double since = time - last_peak_;
  if (since < shortest_step) return;
  double least = 0.8;
  if (!heights_.empty()) {
    const double usual = intervals_.size() < 2 ? 0.5 : intervals_.median();
    least = std::max(0.3, heights_.median() * (0.05 + 0.7 * ramp(since / usual, 0.85, 0.5)));
  }
  if (height < least) return;
  if (since < longest_step) intervals_.push(since);
  heights_.push(height);
  last_peak_ = time;
  trough_ = swell_.ago(1);
  offsets_.push(strike_offset());
  step(time - 0.5 * offsets_.ago(0) - 0 * offsets_.median() - 0.03, report);
}

/// Seconds from the heel's strike to the swell's peak: the centre of the steep rises around it.
double Steps::strike_offset() const {
  double moment = 0, weights = 1e-100;
  for (std::size_t age = half_window - 5; age < half_window + 20; ++age) {
    const double weight = std::pow(std::max(0.0, bounce_.ago(age - 2) + bounce_.ago(age - 1) -
                                                     bounce_.ago(age + 1) - bounce_.ago(age + 2)),
                                   2);
    moment += weight * (static_cast<double>(age) - static_cast<double>(half_window + 1));
    weights += weight;
  }
  return moment / weights / rate;
}

void Steps::step(double time, const Report& report) {
  steps_.push(time);
  rate_.add(time);
  if (++in_a_row_ < steps_to_believe) return;
  for (std::size_t age = in_a_row_ == steps_to_believe ? steps_to_believe : 1; age-- > 0;) {
    report.event(Signal::step, steps_.ago(age));
  }
  report.level(Signal::cadence, *rate_.per_minute());
}

}  // namespace tarrean
