#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/words/word.h"

namespace tarrean {

/// The highest pitched note of each onset. `notes` are in order of onset.
std::vector<GridNote> top_line(std::span<const GridNote> notes);

/// A hash of each run of `length` notes of a line: its intervals and rhythm, in any key.
std::vector<std::uint64_t> figures(std::span<const GridNote> line, int length);

/// The share of six-note top-line figures that were heard in the 64 quarter notes before.
double recurrence(std::span<const GridNote> notes);

}  // namespace tarrean
