#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model/corpus/corpus.h"

namespace tarrean {

// A corpus as one small file, from which a trainer learns without the score readers. It holds the passages on
// their grid, since they are augmented and labelled afresh each time that they become words.

inline constexpr std::size_t most_packed_bytes = std::size_t{1} << 29;  // both in the file and inflated

inline bool is_packed_corpus(const std::filesystem::path& path) {
  return path.extension() == ".corpus" && !std::filesystem::is_directory(path);
}

std::string encode_corpus(Corpus corpus);

/// Throws UserError, beginning with `name`.
Corpus decode_corpus(std::string_view bytes, std::string_view name);

}  // namespace tarrean
