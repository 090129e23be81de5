#pragma once

#include <span>

#include "model/passage/passage.h"

namespace tarrean {

/// Adds to each bar's labels how high each part lies, and how much of the earlier figure it keeps.
void outline_parts(const Passage& passage, std::span<Conditions> labels);

}  // namespace tarrean
