#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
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

/// `node.value<Value>()`, which casts a float to an integer before it looks at its range.
template <class Value, class Node>
std::optional<Value> toml_value(const Node& node) {
  if (std::is_integral_v<Value> && !(std::abs(node.value_or(0.0)) < 1e15)) return std::nullopt;
  return node.template value<Value>();
}

}  // namespace tarrean
