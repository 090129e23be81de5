#pragma once

#include <string_view>
#include <vector>

#include "model/score/limits.h"
#include "model/score/score.h"

namespace tarrean {

/// The one piece of a MusicXML file, partwise or timewise, plain or zipped.
std::vector<Score> read_musicxml(std::string_view bytes, Allowance& allowance);

}  // namespace tarrean
