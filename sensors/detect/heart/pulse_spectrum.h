#pragma once

#include <array>
#include <kissfft.hh>
#include <optional>
#include <vector>

#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/heart/motion_canceller.h"
#include "sensors/detect/wave/sample_guard.h"

namespace tarrean {

/// Power by rate, up to twice the fastest heart.
using RateBins = std::array<double, 330>;

struct PulseEstimate {
  double bpm = 0;
  double phase = 0;   // of the pulse wave at the newest frame, in turns since its crest
  double purity = 0;  // the share of the power that lies at this rate and its double
};

/// Follows the heart rate through the spectrum of the last eight seconds. It keeps a probability for every
/// rate, so it rides out a stretch in which the arm's swing is the stronger, and recovers from a wrong turn.
class PulseSpectrum {
 public:
  static constexpr double rate = 25;
  static constexpr std::size_t frames_between_estimates = 10;

  /// `channels` as in Sample: one or two optical ones, then perhaps three axes.
  explicit PulseSpectrum(int channels);

  std::optional<PulseEstimate> add(const Channels& frame);

  /// Never without an accelerometer.
  bool moving() const { return motion() > 0.06; }

 private:
  static constexpr std::size_t fft_size = 1024;
  static constexpr double bpm_per_bin = 60 * rate / fft_size;

  /// RMS acceleration of the last seconds, in g.
  double motion() const { return std::sqrt(motion_power_.mean()); }
  void add_motion(const Channels& frame);
  PulseWindow pulse_wave() const;
  RateBins power_of(const PulseWindow& window) const;
  void let_belief_drift();
  std::size_t likeliest_bin(const RateBins& power);
  PulseEstimate estimate();

  std::size_t optical_channels_, frames_ = 0;
  bool has_axes_;
  std::vector<BandPass> bands_;
  std::array<MotionCanceller::History, 2> optical_;
  std::array<MotionCanceller, 2> cancellers_;
  MotionCanceller::Axes axes_;
  FadingMean gravity_{30 * rate}, motion_power_{3 * rate}, earlier_motion_power_{30 * rate};
  kissfft<float> fft_{fft_size / 2, false};
  RateBins belief_{};
  std::optional<double> bpm_;
};

}  // namespace tarrean
