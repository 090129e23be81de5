#pragma once

#include <span>

#include "model/engine/engine_weights.h"
#include "model/words/setting.h"

namespace tarrean {

/// The cross-entropy of every field of `words`, in bits for each note, through the engine that plays.
double network_bits_a_note(const EngineWeights& weights, std::span<const SetWord> words);

/// The same for an interpolated, absolutely discounted n-gram of up to three words, counted on `training`.
/// Like the network, it predicts each field given those before it.
double ngram_bits_a_note(std::span<const Word> training, std::span<const SetWord> words);

}  // namespace tarrean
