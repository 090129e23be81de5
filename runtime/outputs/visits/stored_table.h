#pragma once

#include "base/platform/files.h"
#include "base/toml_entry.h"

namespace tarrean {

/// The version of every TOML file in a folder of visits, and so of the folder's layout.
inline constexpr int visits_format = 1;

/// Throws UserError for a file that is missing or damaged. Empty for one of a newer format.
inline std::optional<Entry> read_stored_table(const std::filesystem::path& file) {
  const Entry root = Entry::parse(read_file(file, Entry::largest_text), file);
  if (root.need("format", "1").whole_number({1, 1e15}) > visits_format) return std::nullopt;
  return root;
}

inline void write_stored_table(const std::filesystem::path& file, std::string_view keys) {
  write_file(file, fmt::format("format = {}\n{}", visits_format, keys));
}

}  // namespace tarrean
