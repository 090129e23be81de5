#pragma once

#include <optional>

#include "model/corpus/passage.h"
#include "model/words/random.h"

namespace tarrean {

// Band music is scarce, so songs and hymns are made into more of it, with real drumming under them.

/// The drums of a passage, without ghost notes, if they keep a plain 4/4 beat that one could run to.
std::optional<Passage> as_groove(const Passage& passage);

/// The passage over `groove`, at a running tempo, with a bass that plays the chords' roots with the kick
/// drum. Nothing if it is not in 4/4 or 2/2, or moves too fast.
std::optional<Passage> arrange_for_band(const Passage& passage, const Passage& groove, Random& random);

}  // namespace tarrean
