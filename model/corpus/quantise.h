#pragma once

#include <vector>

#include "model/passage/passage.h"
#include "model/score/score.h"

namespace tarrean {

/// A grid note that still knows which of the score's parts it came from.
struct TrackNote : GridNote {
  int track = 0;
};

struct GridScore {
  std::vector<TrackNote> notes;  // by onset, then from the top down
  std::vector<GridBar> bars;     // with the score's chord symbols, and `no_chord` where it has none
  double on_grid = 1;  // the share of notes that lay within a pulse of a sixteenth or a triplet, or swung
};

inline bool is_bass(const Score::Part& track) {
  return !track.drums && track.program >= 32 && track.program < 40;
}

/// Puts a score on the grid of pulses, with a pickup padded to a whole bar.
/// Each onset goes to the nearer of a straight and a triplet grid within its own bar. Where a person played
/// the score, the grids are coarser and a triplet must fit clearly better. A MIDI file's swung notes all go
/// to the pulse that is nearest its swing.
GridScore quantise(const Score& score);

}  // namespace tarrean
