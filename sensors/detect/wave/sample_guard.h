#pragma once

#include <array>
#include <cmath>

#include "sensors/detect/report.h"
#include "sensors/signal.h"

namespace tarrean {

using Channels = std::array<double, Sample::most_channels>;

/// How one kind of waveform is checked and resampled. Times are in seconds.
struct WaveRules {
  double rate = 0;          // the even rate that its tracker works at
  double longest_gap = 0;   // shorter gaps are bridged; after a longer one the tracker starts afresh
  double frozen_after = 0;  // of one exact value
  bool zero_is_missing = false;
  double free_jump = 0;  // a jump under this share of the signal's level is never a spike
};

/// Stops what no body does: NaN, zeros, frozen values and spikes.
/// A spike is a jump of several times the signal's recent range, which is taken over medians of three
/// samples. If more than three samples in a row move about out there, the signal has really moved, and is
/// believed.
class SampleGuard {
 public:
  explicit SampleGuard(const WaveRules& rules) : rules_(rules) {}

  bool admits(const Sample& sample, double now);

  /// The share of recent samples that were sound; 0 once none has come for a while.
  double quality(double now) const { return now - admitted_at_ > rules_.frozen_after / 2 ? 0 : sound_share_; }

 private:
  struct Span {
    double low = HUGE_VAL, high = -HUGE_VAL;
  };

  bool is_spike(const Sample& sample, double now) const;
  void remember(const Sample& sample, double now);

  WaveRules rules_;
  Channels previous_{}, admitted_{}, admitted_before_{};
  double previous_at_ = -HUGE_VAL, changed_at_ = -HUGE_VAL, admitted_at_ = -HUGE_VAL, started_at_ = 0;
  double sound_share_ = 1;
  int spikes_in_a_row_ = 0;
  /// Each channel's extremes in the current block of time and in the one before.
  std::array<Span, Sample::most_channels> span_{}, earlier_span_{};
  Every block_{8};
};

}  // namespace tarrean
