#pragma once

#include "model/train/elements/sets/tunes.h"

namespace tarrean {

/// Shares, over the spans that have a chord. The last three are means over the triads that occur, so a rare
/// chord counts as much as the tonic.
struct ChordScores {
  double accuracy = 0, precision = 0, recall = 0, f1 = 0;
  int spans = 0;
};

/// `guessed` holds a triad for every span of every tune.
ChordScores score_chords(const std::vector<HarmonisedTune>& tunes, std::span<const int> guessed);

/// What the shipped weights choose in the engine, starting afresh every `window` spans.
std::vector<int> shipped_chords(const std::vector<HarmonisedTune>& tunes, int window);

}  // namespace tarrean
