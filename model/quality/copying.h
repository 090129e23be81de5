#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/words/word.h"

namespace tarrean {

/// Finds how much of a top line stands in some known piece, in any key.
class CopyFinder {
 public:
  static constexpr int longest_sought = 256;

  explicit CopyFinder(const std::vector<std::span<const GridNote>>& known);

  /// The longest run of top-line notes whose intervals and rhythm a known piece has too.
  int longest_copy(std::span<const GridNote> notes) const;

 private:
  std::span<const std::uint64_t> from(std::size_t start) const;

  std::vector<std::uint64_t> steps_;     // from each note to the next, with a 0 after each piece
  std::vector<std::uint32_t> suffixes_;  // starts in `steps_`, in the order of what follows them
};

}  // namespace tarrean
