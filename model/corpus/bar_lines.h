#pragma once

#include <vector>

#include "model/score/score.h"

namespace tarrean {

/// The score's bars as they are heard. A MIDI file's bar lines are moved to where the notes put the downbeat,
/// and a bar that a repeat sign cuts in two is joined. A pickup is left short.
std::vector<Score::Bar> heard_bars(const Score& score);

}  // namespace tarrean
