#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace tarrean {

/// All of a file. Throws UserError when it cannot be read or is longer than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

/// Replaces `path` in one step, so that a crash leaves the old file or the new one. Throws UserError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Call before long work. Throws UserError when `path` cannot be written, or exists and `force` is off.
void check_output(const std::filesystem::path& path, bool force);

}  // namespace tarrean
