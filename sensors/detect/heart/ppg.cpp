// The optical pulse. At rest, single pulses give beats, rate and variability. Once the arm moves they drown,
// and the rate comes from the spectrum, with beats from the phase of its peak.

#include "sensors/detect/detectors.h"
#include "sensors/detect/heart/limits.h"
#include "sensors/detect/heart/pulse_judge.h"
#include "sensors/detect/heart/pulse_spectrum.h"
#include "sensors/detect/heart/variability.h"
#include "sensors/detect/wave/wave_detector.h"

namespace tarrean {
namespace {

constexpr double rate_window = 8;  // seconds
constexpr double least_likeness = 0.7;

class PpgTracker {
 public:
  static constexpr WaveRules rules{
      .rate = Pulses::rate, .longest_gap = 3, .frozen_after = 1.5, .zero_is_missing = true};

  explicit PpgTracker(int channels) : spectrum_(channels) {}

  void add(double time, const Channels& frame, const Report& report) {
    now_ = time;
    if (const auto pulse = pulses_.add(time, frame[0], 60 / bpm_)) take(*pulse, report);
    for (std::size_t channel = 0; channel < frame.size(); ++channel)
      slow_frame_[channel] += frame[channel] / slow_frames;
    if (++frames_ % slow_frames != 0) return;
    if (const auto estimate = spectrum_.add(slow_frame_)) take(*estimate, report);
    slow_frame_ = {};
    if (spectrum_.moving() && time >= next_beat_) {
      if (quality() >= 0.5) beat(next_beat_, report);
      next_beat_ += 60 / bpm_;
    }
  }

  /// A finger is there if the signal stands above the hiss, and either keeps one rate or repeats one shape.
  double quality() const {
    if (recent_.empty() || now_ - recent_.ago(0).time > 3) return 0;
    // Clear pulses in a row show a finger sooner than the means do.
    const double by_run = judge_.trusts() ? 0.6 : 0;
    if (purity_.count() == 0 && by_run == 0) return 0;
    const double pulsing = std::max({ramp(purity_.mean(), 0.25, 0.55), ramp(likeness_.mean(), 0.74, 0.86),
                                     spectrum_.moving() ? 0.6 : by_run});
    return std::min(pulsing, ramp(pulses_.clearness(), 1.5, 4.5));
  }

 private:
  static constexpr auto slow_frames = static_cast<std::size_t>(Pulses::rate / PulseSpectrum::rate);

  void beat(double time, const Report& report) {
    if (time - last_beat_ < 60 / fastest_heart) return;
    last_beat_ = time;
    report.event(Signal::beat, time);
  }

  void take(const Pulse& pulse, const Report& report) {
    recent_.push(pulse);
    if (recent_.size() > 1) likeness_.add(pulse.rise.to_usual);
    // `quality` takes seconds to notice that a finger has left, so each pulse is judged by itself too.
    const PulseJudge::Verdict verdict = judge_.judge(pulse, 60 / bpm_);
    if (verdict == PulseJudge::Verdict::beat_of_new_finger) pulses_.adopt_last();
    const bool is_beat = verdict != PulseJudge::Verdict::noise;
    if (spectrum_.moving() || quality() < 0.5 || !is_beat) return variability_.interrupt();
    beat(pulse.time, report);
    if (std::min(pulse.rise.to_usual, recent_.ago(1).rise.to_usual) < least_likeness)
      return variability_.interrupt();
    if (const auto hrv = variability_.add(pulse.time - recent_.ago(1).time)) report.level(Signal::hrv, *hrv);
  }

  void take(const PulseEstimate& estimate, const Report& report) {
    purity_.add(estimate.purity);
    bpm_ = estimate.bpm;
    const double period = 60 / bpm_;
    // The upstroke comes a quarter turn before the crest.
    next_beat_ = now_ - (estimate.phase + 0.25) * period;
    next_beat_ +=
        period * std::ceil((std::max(last_beat_ + period / 2, now_ - period / 2) - next_beat_) / period);
    if (quality() < 0.5) return;
    report.level(Signal::heart_rate, spectrum_.moving() ? bpm_ : counted_rate().value_or(bpm_));
  }

  /// The rate by counting pulses, if nearly all are well formed. Unlike the spectrum, this follows an uneven
  /// heart. A gap of several periods holds beats that were too weak to reach the skin.
  std::optional<double> counted_rate() const {
    double first = 0, last = 0, beats = 0, well_formed = 0, seen = 0;
    for (std::size_t age = 0; age < recent_.size() && now_ - recent_.ago(age).time < rate_window; ++age) {
      const Pulse& pulse = recent_.ago(age);
      ++seen;
      if (pulse.rise.to_usual < least_likeness) continue;
      if (++well_formed == 1) {
        last = pulse.time;
      } else {
        beats += std::max(1.0, std::round((first - pulse.time) * bpm_ / 60));
      }
      first = pulse.time;
    }
    if (well_formed < std::max(0.9 * seen, 0.75 * beats) || last - first < rate_window / 2)
      return std::nullopt;
    const double bpm = 60 * beats / (last - first);
    return bpm < 1.5 * bpm_ ? std::optional(bpm) : std::nullopt;  // or dicrotic waves were counted
  }

  Pulses pulses_;
  PulseJudge judge_;
  PulseSpectrum spectrum_;
  Channels slow_frame_{};
  std::size_t frames_ = 0;
  Ring<Pulse, 32> recent_;
  FadingMean purity_{10}, likeness_{8};
  double now_ = 0, bpm_ = 75, last_beat_ = -HUGE_VAL, next_beat_ = HUGE_VAL;
  Variability variability_;
};

}  // namespace

std::unique_ptr<Detector> make_ppg_detector() { return std::make_unique<WaveDetector<PpgTracker>>(); }

}  // namespace tarrean
