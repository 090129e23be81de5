// Heartbeats from an ECG. Each steep burst is judged once, at once, by adding up the evidence for it: its
// size beside recent beats and beside recent noise, its likeness to the usual beat, and its place in the
// rhythm. In a clean signal size decides, so premature beats pass. The more noise, the more shape and rhythm
// count.

#include "sensors/detect/detectors.h"
#include "sensors/detect/event_rate.h"
#include "sensors/detect/heart/limits.h"
#include "sensors/detect/heart/qrs_candidates.h"
#include "sensors/detect/heart/variability.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

/// The mean shape of recent beats.
class BeatTemplate {
 public:
  struct Match {
    double likeness = 0;  // correlation
    QrsCandidate::Shape shape{};
  };

  Match match(const QrsCandidate& candidate) const {
    Match best{.likeness = -2};
    for (std::size_t shift = 0; shift <= 16; ++shift) {
      Match trial;
      double power = 1e-300;
      for (std::size_t index = 0; index < usual_.size(); ++index) {
        trial.shape[index] = candidate.slopes[shift + 2 * index];
        power += squared(trial.shape[index]);
      }
      const double scale = 1 / std::sqrt(power);
      for (std::size_t index = 0; index < usual_.size(); ++index) {
        trial.shape[index] *= scale;
        trial.likeness += trial.shape[index] * usual_[index];
      }
      if (trial.likeness > best.likeness || (shift == 8 && trial.likeness == 0)) best = trial;
    }
    return best;
  }

  void learn(const Match& match, double weight) {
    double power = 1e-300;
    for (std::size_t index = 0; index < usual_.size(); ++index) {
      usual_[index] += weight * match.shape[index];
      power += squared(usual_[index]);
    }
    for (double& value : usual_) value /= std::sqrt(power);
  }

 private:
  QrsCandidate::Shape usual_{};
};

class EcgTracker {
 public:
  static constexpr WaveRules rules{.rate = QrsCandidates::rate, .longest_gap = 1.5, .frozen_after = 2};

  explicit EcgTracker(int /*channels*/) {}

  void add(double time, const Channels& frame, const Report& report) {
    now_ = time;
    const auto candidate = candidates_.add(time, frame[0]);
    if (!candidate) return;
    const auto match = template_.match(*candidate);
    const double weight = evidence(*candidate, match.likeness);
    const bool too_soon = candidate->time - last_.time < 0.2;
    if (weight > (too_soon ? last_.evidence + 2 : 0) && weight > 0) {
      accept(*candidate, weight, too_soon, report);
      template_.learn(match, sizes_.size() < 4 ? 0.5 : 0.1 * (1 - 0.8 * noisiness(candidate->time)));
    } else if (!too_soon) {
      rejected_.push({candidate->time, candidate->size});
    }
  }

  double quality() const { return now_ - last_.time > 4 ? 0 : clarity_; }

 private:
  struct Burst {
    double time = -HUGE_VAL, size = 0, evidence = 0;
  };

  /// The size of the largest recent bursts that were no beats.
  double noise(double time) const {
    double sum = 0, weights = 1e-9;
    for (std::size_t age = 0; age < rejected_.size(); ++age) {
      const double weight = std::exp((rejected_.ago(age).time - time) / 1.5);
      sum += weight * std::exp(2 * rejected_.ago(age).size);
      weights += weight;
    }
    return std::log(sum / weights + 1e-300) / 2;
  }

  double noisiness(double time) const { return ramp(sizes_.median() - noise(time), 1.5, 0.3); }

  /// Log odds, roughly, that the candidate is a beat.
  double evidence(const QrsCandidate& candidate, double likeness) const {
    const double contrast = candidate.size - candidate.floor;
    const double since = candidate.time - last_.time;
    if (sizes_.empty()) return contrast - 1.2;
    const double usual = intervals_.size() < 3 ? 0.8 : intervals_.median();
    const double noisy = noisiness(candidate.time);

    // The longer no beat comes, the smaller the next may be: an electrode may have shifted.
    const double expected = sizes_.quantile(0.3) - 0.3 * std::max(0.0, since - 1.5 * usual);
    const double size = candidate.size - expected;
    double sum = 2 + -1 * noisy + 3 * std::min(size, 0.2) -
                 2 * noisy * std::max(0.0, candidate.size - sizes_.median() - 0.3);
    sum += 1.5 * (std::min(candidate.size - std::max(noise(candidate.time), candidate.floor), 2.0) -
                  1.2 * (1 - 0.7 * noisy));
    sum += (1 + 4 * noisy) * (std::max(likeness, 0.4) - 0.8);

    const double phase = since / usual;
    const double spread = 0.06 + 1.5 * changes_.median();
    const double off_beat = (phase - std::max(1.0, std::round(phase))) / spread;
    const double on_time = std::exp(-0.5 * squared(off_beat)) * 0.06 / spread;
    const double early = ramp(phase, 0.9, 0.4);
    sum += (1 + 2 * noisy) * on_time - (1 + 2 * noisy) * early;
    // A T wave follows each beat, and is less steep than it.
    sum -= ramp(since, 0.45, 0.3) * (0.5 + 2 * std::max(0.0, last_.size - candidate.size));
    return sum;
  }

  void accept(const QrsCandidate& beat, double evidence, bool replaces_last, const Report& report) {
    const double interval = beat.time - last_.time;
    last_ = {beat.time, beat.size, evidence};
    sizes_.push(beat.size);
    contrasts_.push(beat.size - beat.floor);
    clarity_ = ramp(contrasts_.median(), 0.4, 0.4 + 0.8);
    const bool follows_on = is_heart_rate(60 / interval);
    if (follows_on) {
      if (!intervals_.empty()) changes_.push(std::abs(interval / intervals_.median() - 1));
      intervals_.push(interval);
    }
    if (clarity_ < 0.5) return rate_.clear();
    report.event(Signal::beat, beat.time);
    if (replaces_last) return;
    rate_.add(beat.time);
    if (!follows_on) return variability_.interrupt();
    if (const auto bpm = rate_.per_minute(); bpm && intervals_.size() >= 3)
      report.level(Signal::heart_rate, *bpm);
    if (const auto hrv = variability_.add(interval)) report.level(Signal::hrv, *hrv);
  }

  QrsCandidates candidates_;
  BeatTemplate template_;
  Burst last_;
  Ring<Burst, 16> rejected_;
  Ring<double, 12> sizes_, contrasts_, intervals_, changes_;
  double now_ = 0, clarity_ = 0;
  EventRate rate_{8};
  Variability variability_;
};

}  // namespace

std::unique_ptr<Detector> make_ecg_detector() { return std::make_unique<WaveDetector<EcgTracker>>(); }

}  // namespace tarrean
