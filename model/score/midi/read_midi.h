#pragma once

#include <string_view>
#include <vector>

#include "model/score/limits.h"
#include "model/score/score.h"

namespace tarrean {

/// A Standard MIDI File: one piece, or in format 2 one for each track.
std::vector<Score> read_midi(std::string_view bytes, Allowance& allowance);

}  // namespace tarrean
