#pragma once

#include <algorithm>
#include <string_view>

#include "base/user_error.h"

namespace tarrean {

/// Call before parsing. TOML++ recurses once for each dot of a key, and sets no limit of its own.
inline void check_toml_nesting(std::string_view text, std::string_view origin) {
  constexpr std::ptrdiff_t most_dots = 10'000;
  if (std::ranges::count(text, '.') > most_dots) {
    throw UserError("{:.200}: past the limit of {} dots", origin, most_dots);
  }
}

}  // namespace tarrean
