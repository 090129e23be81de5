#pragma once

#include <string_view>
#include <vector>

#include "model/score/limits.h"
#include "model/score/score.h"

namespace tarrean {

/// Each segment of a Humdrum file that has **kern spines.
std::vector<Score> read_kern(std::string_view bytes, Allowance& allowance);

}  // namespace tarrean
