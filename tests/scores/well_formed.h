#pragma once

#include <algorithm>
#include <cmath>

#include "model/score/score.h"

namespace tarrean {

/// Whether a score keeps the promises that the trainer relies on.
inline bool well_formed(const Score& score) {
  double end = 0;
  for (const Score::Bar& bar : score.bars) {
    if (std::abs(bar.onset - end) > 1e-6 || !(bar.length > 0) || bar.metre.count < 1 || bar.metre.unit < 1)
      return false;
    end = bar.onset + bar.length;
  }
  return std::ranges::is_sorted(score.notes, {}, &Score::Note::onset) &&
         std::ranges::all_of(score.notes, [&](const Score::Note& note) {
           return note.onset >= 0 && note.onset < end && note.duration >= 0 && note.pitch >= 0 &&
                  note.pitch < 128 && note.velocity >= 0 && note.velocity < 128 && note.part >= 0 &&
                  note.part < std::ssize(score.parts);
         });
}

}  // namespace tarrean
