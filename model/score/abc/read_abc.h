#pragma once

#include <string_view>
#include <vector>

#include "model/score/limits.h"
#include "model/score/score.h"

namespace tarrean {

/// Each tune of an ABC file.
std::vector<Score> read_abc(std::string_view bytes, Allowance& allowance);

}  // namespace tarrean
