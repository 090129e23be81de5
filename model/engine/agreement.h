#pragma once

#include <span>

#include "model/engine/engine_weights.h"

namespace tarrean {

/// The most that a field may stray from float32, as a mean KL divergence in nats.
inline constexpr double most_divergence = 0.01;

/// The KL divergence of the softmax of `logits` from that of `reference`, in nats.
double divergence(std::span<const float> reference, std::span<const float> logits);

/// The mean divergence of the worst field, over words that `reference` composes. `other` takes them in word
/// by word, and also all at once. Not a number if its logits are not.
double disagreement(const EngineWeights& reference, const EngineWeights& other,
                    std::size_t trial_words = 192);

}  // namespace tarrean
