#include "mapping/beat_pulse.h"

#include <algorithm>
#include <cmath>

namespace tarrean {
namespace {

constexpr double shortest_period = 0.15, longest_period = 2.5;
// Standard deviations, in periods.
constexpr double jitter = 0.05;         // of an event about its beat
constexpr double beat_drift = 0.025;    // of the beat, each beat
constexpr double period_drift = 0.009;  // of the period, each beat
constexpr double lost_misfit = 0.17;    // events at random would average 0.25
constexpr double new_pace = 0.15;       // a change of period that the filter would be too slow to follow

}  // namespace

bool BeatPulse::hear(double time) {
  if (!run_.empty() && time - run_.back() < shortest_period) return false;
  if (!run_.empty() && time - run_.back() > std::max(longest_period, 3.5 * period_)) {
    run_.clear();
    tracking_ = false;
  }
  run_.push_back(time);
  if (run_.size() > 5) run_.pop_front();
  if (!tracking_) return start_from_latest(2, false);
  correct(time);
  return start_from_latest(4, misfit_ < lost_misfit);
}

/// Takes the pulse from the latest few intervals, if they are even. An even number of them cancels a limp.
bool BeatPulse::start_from_latest(std::size_t intervals, bool only_if_different) {
  if (run_.size() <= intervals) return false;
  const auto count = static_cast<double>(intervals);
  const double period = (run_.back() - run_[run_.size() - 1 - intervals]) / count;
  if (period > longest_period || (only_if_different && std::abs(period / period_ - 1) < new_pace))
    return false;
  double offsets = 0;
  for (std::size_t age = 0; age < intervals; ++age) {
    const std::size_t index = run_.size() - 1 - age;
    if (std::abs((run_[index] - run_[index - 1]) / period - 1) > 0.3) return false;
    offsets += run_[index] + static_cast<double>(age) * period;
  }
  beat_ = offsets / count;
  period_ = period;
  beat_variance_ = jitter * jitter;
  period_variance_ = 8 * beat_variance_ / (count * count);
  covariance_ = beat_variance_ / count;
  misfit_ = 0;
  tracking_ = true;
  return true;
}

void BeatPulse::correct(double time) {
  const double beats = std::round((time - beat_) / period_);
  if (beats < 1) return;
  beat_ += beats * period_;
  beat_variance_ += beats * (2 * covariance_ + beats * period_variance_ + beat_drift * beat_drift);
  covariance_ += beats * period_variance_;
  period_variance_ += beats * period_drift * period_drift;

  const double error = (time - beat_) / period_;
  misfit_ += 0.25 * (std::abs(error) - misfit_);
  // An event far from its beat is more likely a stray one, and counts for less.
  const double expected = beat_variance_ + jitter * jitter;
  const double spread = expected + 0.25 * error * error;
  const double beat_gain = beat_variance_ / spread, period_gain = covariance_ / spread;
  beat_ += beat_gain * error * period_;
  period_ = std::clamp(period_ * (1 + period_gain * error), shortest_period, longest_period);
  period_variance_ -= period_gain * covariance_;
  covariance_ *= 1 - beat_gain;
  beat_variance_ *= 1 - beat_gain;
}

}  // namespace tarrean
