#pragma once

#include <string>
#include <string_view>

namespace tarrean {

/// A time signature as written: 6/8 is {6, 8}.
struct Metre {
  int count = 4;
  int unit = 4;

  constexpr double quarters() const { return 4.0 * count / unit; }
  constexpr bool operator==(const Metre&) const = default;
};

/// "3/4", "6/8". Throws UserError.
Metre parse_metre(std::string_view text);
std::string metre_text(Metre metre);

}  // namespace tarrean
