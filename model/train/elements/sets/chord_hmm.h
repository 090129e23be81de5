#pragma once

#include "model/train/elements/sets/tunes.h"

namespace tarrean {

/// A hidden Markov model whose 24 states are the triads, and whose observations are a span's pitch classes.
/// The chords are given, so its odds are counted, for major and minor keys apart.
class ChordHmm {
 public:
  explicit ChordHmm(const std::vector<HarmonisedTune>& tunes);

  /// The likeliest triad of every span given the melody so far, starting afresh every `window` spans.
  std::vector<int> predict(const std::vector<HarmonisedTune>& tunes, int window) const;

  /// The baseline: the commonest triad in the tune's mode, for every span.
  std::vector<int> commonest(const std::vector<HarmonisedTune>& tunes) const;

 private:
  using Triads = std::array<double, triad_count>;
  struct Mode {
    Triads prior{};
    std::array<Triads, triad_count> next{};
    std::array<std::array<double, 12>, triad_count> sounds{};
  };
  std::array<Mode, 2> modes_;
};

}  // namespace tarrean
