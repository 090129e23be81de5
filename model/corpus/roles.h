#pragma once

#include "model/corpus/quantise.h"

namespace tarrean {

/// Sorts the notes of any ensemble into lead, bass, chords and drums, bar by bar, and drops doublings.
Passage assign_roles(const GridScore& grid, const std::vector<Score::Part>& tracks);

}  // namespace tarrean
