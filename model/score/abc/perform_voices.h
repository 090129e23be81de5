#pragma once

#include <string_view>
#include <vector>

#include "model/score/abc/voice.h"

namespace tarrean {

/// Plays the voices of a tune together, with its labelled parts in `part_order`, such as "AAB".
Score perform_voices(std::vector<AbcVoice>& voices, std::string_view part_order, Allowance& allowance);

}  // namespace tarrean
