#include "base/platform/state_folder.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace tarrean {

std::optional<std::filesystem::path> state_folder() {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state && *state) return std::filesystem::path(state) / "tarrean";
  const char* home = std::getenv("HOME");
  if (const passwd* user = home ? nullptr : getpwuid(getuid())) home = user->pw_dir;
  if (!home) return std::nullopt;
  return std::filesystem::path(home) / ".local/state/tarrean";
}

}  // namespace tarrean
