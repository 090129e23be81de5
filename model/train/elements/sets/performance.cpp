#include "model/train/elements/sets/performance.h"

#include <algorithm>

namespace tarrean {

PlayedOnsets performance_of(std::vector<PlayedNote> notes, std::vector<double> beats, double spread) {
  std::ranges::sort(notes, {}, &PlayedNote::start);
  PlayedOnsets performance{.beats = std::move(beats)};
  for (const PlayedNote& note : notes) {
    if (!performance.onsets.empty() && note.start - performance.onsets.back() < spread) continue;
    performance.onsets.push_back(note.start);
    performance.strengths.push_back(note.strength);
  }
  return performance;
}

}  // namespace tarrean
