#pragma once

#include <filesystem>
#include <optional>

namespace tarrean {

/// `tarrean` under $XDG_STATE_HOME or ~/.local/state, which may not exist yet. Empty for a user with no home.
std::optional<std::filesystem::path> state_folder();

}  // namespace tarrean
