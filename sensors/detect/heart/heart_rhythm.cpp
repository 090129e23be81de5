#include "sensors/detect/heart/heart_rhythm.h"

#include "sensors/detect/dsp/filters.h"

namespace tarrean {
namespace {

constexpr double refractory = 0.22;    // seconds
constexpr double least_spread = 0.06;  // of the usual interval

/// Log odds for a beat `since` seconds, or `phase` usual intervals, after the last. Without noise they are
/// mild, so that premature beats and fibrillation pass.
double timing_evidence(double since, double phase, double spread, double noisy) {
  const double beats = std::max(1.0, std::round(phase));
  const double on_time = std::exp(-0.5 * squared((phase - beats) / spread) / beats) * least_spread / spread;
  const double early = ramp(phase, 0.9, 0.4);
  const double t_wave = ramp(since, 0.49, 0.3);
  const double regularity = std::pow(least_spread / spread, 0.7);
  return std::lerp(1, 4.5, noisy) * on_time - regularity * (std::lerp(1, 6, noisy) * early + 2 * t_wave);
}

}  // namespace

double HeartRhythm::weigh(double time, double evidence, double noisy) {
  const double usual = usual_interval();
  const double spread = least_spread + 0.8 * deviations_.median();
  double beat = 0, total = 0;
  for (LatestBeat& guess : guesses_) {
    const double since = time - guess.time;
    const double phase = std::min(since / usual, 10.0);
    const double patience = std::exp(-std::lerp(2, 6, noisy) * ramp(phase - spread, 1, 2));
    guess.chance *= patience / guess.patience;
    guess.patience = patience;
    const double odds =
        since < refractory ? 0 : std::exp(evidence + timing_evidence(since, phase, spread, noisy));
    beat += guess.chance * odds;
    total += guess.chance * (1 + odds);
  }
  for (LatestBeat& guess : guesses_) guess.chance = guess.chance / total + 1e-12;
  *std::ranges::min_element(guesses_, {}, &LatestBeat::chance) = {time, beat / total};
  return beat / total;
}

void HeartRhythm::learn(double interval, double noisy) {
  const double deviation = std::abs(interval / intervals_.median() - 1);
  // In noise an odd interval is most likely our own error. One in four is kept, in case it is not.
  if (intervals_.size() >= 8 && noisy >= 0.7 && deviation >= 0.15 && ++doubted_ % 4 != 0) return;
  if (!intervals_.empty()) deviations_.push(deviation);
  intervals_.push(interval);
}

}  // namespace tarrean
