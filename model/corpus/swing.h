#pragma once

#include <optional>

#include "model/score/score.h"

namespace tarrean {

/// Every second eighth or sixteenth note comes late. In pulses.
struct Swing {
  int pair = 0;     // the length of the two notes together
  double late = 0;  // from the first to the second

  /// Where a note lies on the grid, if it is within `reach` of a swung one. Counted from the score's start.
  std::optional<int> place_of(double pulses, double reach) const;
};

/// Nothing for straight music, and for a performance that has no grid.
std::optional<Swing> swing_of(const Score& score);

}  // namespace tarrean
