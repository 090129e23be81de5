#pragma once

#include <array>

#include "model/pulse/oscillators.h"

namespace tarrean {

/// What the pulse network is told at an onset.
struct RhythmFeatures {
  static constexpr int oscillator_bands = 24;
  static constexpr int input_count = 2 * oscillator_bands + 72;
  static constexpr int guess_count = 16;

  /// The oscillators first, then the intervals.
  std::array<float, input_count> inputs{};
  /// Plain guesses at the next interval, in log seconds: the last ones, their means, and what came next when
  /// the rhythm last went like this. The network weighs and corrects them.
  std::array<float, guess_count> guesses{};
};

/// The rhythm so far: in the ringing of the oscillators, and as the latest intervals. Training and playing
/// both take the network's inputs from here.
class RhythmMemory {
 public:
  /// Seconds of silence after which a rhythm is over.
  static constexpr double longest_interval = 3;

  /// `interval` is the seconds since the onset before, and is not read for the first. `strength` is from 0
  /// to 1.
  RhythmFeatures hear(double interval, double strength);

 private:
  static constexpr int kept = 48, longest_lag = 32;

  /// An earlier onset that the rhythm led up to as it leads up to the latest.
  struct Likeness {
    int lag = 1;  // in onsets
    float fit = 0;
  };
  Likeness by_intervals(int context) const;
  Likeness by_times() const;

  Oscillators oscillators_;
  std::array<float, kept> ages_{}, log_intervals_{};  // seconds before the latest onset; the newest first
  int heard_ = 0;
  double last_strength_ = 0, usual_strength_ = 0;
};

}  // namespace tarrean
