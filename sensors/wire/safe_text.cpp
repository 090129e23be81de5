#include "sensors/wire/safe_text.h"

#include <fmt/core.h>

namespace tarrean {

bool is_plain_text(std::string_view text) {
  // fmt writes exactly the unwanted bytes as \xNN.
  const std::string escaped = quoted_text(text);
  for (auto at = escaped.find('\\'); at != std::string::npos; at = escaped.find('\\', at + 2)) {
    if (escaped[at + 1] == 'x') return false;
  }
  return true;
}

std::string quoted_text(std::string_view text) { return fmt::format("{:?}", text); }

std::string printable(std::string_view text) {
  constexpr std::size_t most_bytes = 120;
  const std::string escaped = quoted_text(text.substr(0, most_bytes));
  return escaped.substr(1, escaped.size() - 2) + (text.size() > most_bytes ? "..." : "");
}

}  // namespace tarrean
