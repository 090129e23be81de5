#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "model/score/score.h"

namespace tarrean {

/// Whether the name ends like a MIDI, ABC, kern or MusicXML file, in any letter case.
bool is_score_file(const std::filesystem::path& path);

/// Every piece in the file. Throws UserError, naming the file and the cause. Any thread may call it.
/// A broken tune in a book of others is left empty, and named on standard error.
std::vector<Score> read_scores(const std::filesystem::path& path);

/// The same for a file already in memory, and printing nothing. The ending of `name` chooses the format.
std::vector<Score> parse_scores(std::string_view bytes, const std::filesystem::path& name);

}  // namespace tarrean
