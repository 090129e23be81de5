#pragma once

#include <vector>

#include "model/corpus/passage.h"
#include "model/score/score.h"

namespace tarrean {

/// A grid note that still knows which of the score's parts it came from.
struct TrackNote : GridNote {
  int track = 0;
};

struct GridScore {
  std::vector<TrackNote> notes;  // by onset, then from the top down
  std::vector<GridBar> bars;     // with the score's chord symbols, and `no_chord` where it has none
};

/// Puts a score on the grid of pulses, with a pickup padded to a whole bar.
GridScore quantise(const Score& score);

}  // namespace tarrean
