#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "model/corpus/passage.h"

namespace tarrean {

/// Training chooses its best checkpoint on `validation`, and never looks at `test`.
enum Split : std::uint8_t { training, validation, test };
inline constexpr int split_count = 3;

struct Piece {
  std::size_t folder = 0;
  std::vector<Passage> passages;
  std::array<int, part_count> programs{};
  Split split = training;
};

/// Every piece under the folders, with second copies dropped, and with pieces that share melody on one side
/// of the split. A broken file is named on standard error, and skipped. Throws UserError for a folder with no
/// music. `sung_only` is empty, or says for each folder whether to keep only the parts that have lyrics.
std::vector<Piece> read_library(const std::vector<std::filesystem::path>& folders,
                                const std::vector<bool>& sung_only = {});

}  // namespace tarrean
