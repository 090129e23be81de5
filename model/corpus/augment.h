#pragma once

#include <span>

#include "model/passage/passage.h"
#include "model/words/random.h"

namespace tarrean {

/// Longer passages are cut, so that a batch mixes many.
inline constexpr std::size_t most_augmented_bars = 40;

/// A variant for training, by the paper's four augmentations: transpose, shift time, add notes, delete notes;
/// and by a change of mode.
Passage augmented(const Passage& passage, Random& random);

/// A few bars from the start of a phrase or of its half. Most of a whole piece can be copied from its earlier
/// bars, whereas the first bars of an excerpt must be known by their manner.
Passage short_excerpt(const Passage& passage, Random& random);

/// Withholds some of what a form would tell, so that the network also composes without it.
void hide_some_labels(std::span<Conditions> labels, Random& random);

}  // namespace tarrean
