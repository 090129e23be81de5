#pragma once

#include "model/corpus/passage.h"
#include "model/words/random.h"

namespace tarrean {

/// Longer passages are cut, so that a batch mixes many.
inline constexpr std::size_t most_augmented_bars = 24;

/// A variant for training, by the paper's four augmentations: transpose, shift time, add notes, delete notes.
Passage augmented(const Passage& passage, Random& random);

}  // namespace tarrean
