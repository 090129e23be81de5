// Heartbeats from an ECG. Each sharp burst is judged once, at once, by its looks and its place in the rhythm.
// Nothing is learned from a beat until the next one, as a better burst may yet take its place.

#include "sensors/detect/detectors.h"
#include "sensors/detect/event_rate.h"
#include "sensors/detect/heart/heart_rhythm.h"
#include "sensors/detect/heart/limits.h"
#include "sensors/detect/heart/qrs_looks.h"
#include "sensors/detect/heart/variability.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

constexpr double longest_pause = 4;  // seconds without a beat before the quality falls

class EcgTracker {
 public:
  static constexpr WaveRules rules{.rate = QrsCandidates::rate, .longest_gap = 1.5, .frozen_after = 2};

  explicit EcgTracker(int /*channels*/) {}

  void add(double time, const Channels& frame, const Report& report) {
    now_ = time;
    if (const auto candidate = candidates_.add(time, frame[0])) judge(*candidate, report);
  }

  double quality() const { return now_ - last_.time > longest_pause ? 0 : clarity_; }

 private:
  void judge(const QrsCandidate& candidate, const Report& report) {
    const double since = candidate.time - last_.time;
    const double overdue = std::max(0.0, since - 1.5 * rhythm_.usual_interval());
    double evidence = looks_.evidence(candidate, overdue);
    if (!looks_.knows_beats() && since < 2) evidence += 3 * std::min(0.0, candidate.size - last_.size);
    const bool is_beat = rhythm_.weigh(candidate.time, evidence, looks_.noisiness(now_)) >= 0.5;
    const bool is_too_close = since < 60 / fastest_heart;
    if (!is_beat) {
      if (!is_too_close) reject(candidate);
      return;
    }
    if (is_too_close) {
      looks_.learn_noise(last_);
    } else if (std::isfinite(last_.time)) {
      settle(report);
    }
    last_ = candidate;
    announce(report);
  }

  void reject(const QrsCandidate& candidate) {
    looks_.learn_noise(candidate);
    if (!looks_.is_mistaken()) return;
    looks_ = {};
    rhythm_ = {};
    rate_.clear();
    last_ = {};
  }

  void announce(const Report& report) {
    // The largest bursts of plain noise stand only a little above its floor.
    contrasts_.push(last_.size - last_.floor);
    clarity_ =
        contrasts_.size() < 3 ? ramp(contrasts_.ago(0), 1.2, 2) : ramp(contrasts_.median(), 0.7, 0.7 + 0.8);
    if (clarity_ < 0.5) return rate_.clear();
    report.event(Signal::beat, last_.time);
    EventRate with_this_beat = rate_;
    with_this_beat.add(last_.time);
    const double bpm = with_this_beat.per_minute().value_or(0);
    if (rate_.count() >= 3 && is_heart_rate(bpm)) report.level(Signal::heart_rate, bpm);
  }

  void settle(const Report& report) {
    const double interval = last_.time - settled_at_;
    settled_at_ = last_.time;
    looks_.learn_beat(last_);
    candidates_.expect_width(looks_.usual_width());
    const bool follows_on = is_heart_rate(60 / interval);
    if (follows_on) rhythm_.learn(interval, looks_.noisiness(last_.time));
    if (interval > longest_pause) rate_.clear();
    if (clarity_ >= 0.5) rate_.add(last_.time);
    if (!follows_on || clarity_ < 0.5) return variability_.interrupt();
    if (const auto hrv = variability_.add(interval)) report.level(Signal::hrv, *hrv);
  }

  QrsCandidates candidates_;
  QrsLooks looks_;
  HeartRhythm rhythm_;
  QrsCandidate last_;
  Ring<double, 7> contrasts_;
  double now_ = 0, settled_at_ = -HUGE_VAL, clarity_ = 0;
  EventRate rate_{8};
  Variability variability_;
};

}  // namespace

std::unique_ptr<Detector> make_ecg_detector() { return std::make_unique<WaveDetector<EcgTracker>>(); }

}  // namespace tarrean
