#pragma once

#include <filesystem>

namespace tarrean {

/// For takes/hall.mid, creates the next of takes/hall-000001.mid, takes/hall-000002.mid and so on, and
/// removes all but the newest `keep` of that series. They are numbered and not dated, as a board without a
/// battery does not know the date. Throws UserError.
std::filesystem::path begin_rolling_take(const std::filesystem::path& series, std::size_t keep);

}  // namespace tarrean
