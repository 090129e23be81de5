#pragma once

#include "model/train/elements/sets/data_files.h"
#include "model/train/elements/sets/performance.h"

namespace tarrean {

/// Every performance of one piece.
using PlayedPiece = std::vector<PlayedOnsets>;

/// MazurkaBL has the times of beats alone, so each score is stretched through them.
BySplit<PlayedPiece> read_mazurkas(const std::filesystem::path& data);
BySplit<PlayedPiece> read_asap(const std::filesystem::path& data);

inline constexpr double excerpt_seconds = 40;

/// Excerpts from each piece in turn, always the same, each moved to start at 0.
std::vector<PlayedOnsets> excerpts_of(const std::vector<PlayedPiece>& pieces, int count);

}  // namespace tarrean
