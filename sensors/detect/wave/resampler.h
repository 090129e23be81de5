#pragma once

#include "sensors/detect/wave/sample_guard.h"

namespace tarrean {

/// Gives evenly spaced frames from samples at any times. Each frame is the mean, over its own period, of the
/// straight lines that join the samples: that fills in slow input and keeps fast input from aliasing.
class Resampler {
 public:
  Resampler(double rate, double time, const Channels& values)
      : period_(1 / rate), start_(time), time_(time), values_(values) {}

  /// Calls `take(time of the frame's middle, frame)` for each frame that is now complete.
  template <class Take>
  void add(double time, const Channels& values, int channels, Take take) {
    while (frame_end() <= time) {
      advance(frame_end(), (frame_end() - time_) / (time - time_), values, channels);
      take(time_ - period_ / 2, frame_);
      frame_ = {};
      ++frames_;
    }
    advance(time, 1, values, channels);
  }

 private:
  double frame_end() const { return start_ + (frames_ + 1) * period_; }

  void advance(double time, double share, const Channels& toward, int channels) {
    const double weight = (time - time_) / (2 * period_);
    for (int channel = 0; channel < channels; ++channel) {
      const double reached = values_[channel] + share * (toward[channel] - values_[channel]);
      frame_[channel] += weight * (values_[channel] + reached);
      values_[channel] = reached;
    }
    time_ = time;
  }

  double period_, start_, time_, frames_ = 0;
  Channels values_, frame_{};
};

}  // namespace tarrean
