#pragma once

#include <vector>

#include "model/corpus/passage.h"
#include "model/score/score.h"

namespace tarrean {

/// Gives every beat that has no chord symbol the chord that its notes suggest.
void infer_chords(Passage& piece);

/// Cuts a piece where it changes key or falls silent, and moves each stretch to C major or A minor.
std::vector<Passage> split_by_key(const Passage& piece);

/// The whole way from a score to the passages that a network learns from.
std::vector<Passage> passages_of(const Score& score);

}  // namespace tarrean
