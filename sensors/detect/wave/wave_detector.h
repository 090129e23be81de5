#pragma once

#include <optional>

#include "sensors/detect/detector.h"
#include "sensors/detect/report.h"
#include "sensors/detect/wave/resampler.h"
#include "sensors/detect/wave/sample_clock.h"
#include "sensors/detect/wave/sample_guard.h"

namespace tarrean {

/// What all waveforms share: guard, clock and resampler, in front of a tracker that sees only sound, even
/// frames. A tracker has `rules`, a constructor from the number of channels, `add(time, frame, report)` and
/// `quality()`.
template <class Tracker>
class WaveDetector final : public Detector {
 public:
  void push(const Sample& sample, std::vector<Reading>& readings) override {
    const Report report(sample.time, readings);
    const double now = report.now();
    const double taken = clock_.place(now);
    if (guard_.admits(sample, now)) {
      if (now - admitted_at_ > Tracker::rules.longest_gap || sample.channels != channels_) {
        channels_ = sample.channels;
        tracker_.emplace(channels_);
        resampler_.emplace(Tracker::rules.rate, taken, sample.values);
      }
      admitted_at_ = now;
      resampler_->add(taken, sample.values, channels_,
                      [&](double time, const Channels& frame) { tracker_->add(time, frame, report); });
    }
    gauge_.show(tracker_ ? guard_.quality(now) * tracker_->quality() : 0, report);
  }

 private:
  SampleClock clock_;
  SampleGuard guard_{Tracker::rules};
  std::optional<Resampler> resampler_;
  std::optional<Tracker> tracker_;
  QualityGauge gauge_;
  double admitted_at_ = -HUGE_VAL;
  int channels_ = 0;
};

}  // namespace tarrean
