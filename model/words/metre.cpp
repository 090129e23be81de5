#include "model/words/metre.h"

#include <bit>
#include <cmath>

#include "base/text.h"
#include "base/user_error.h"

namespace tarrean {

Metre parse_metre(std::string_view text) {
  const auto slash = text.find('/');
  const auto whole = [](std::string_view digits) {
    const double number = parse_number(trimmed(digits)).value_or(0);
    return number >= 1 && number <= 32 && number == std::floor(number) ? int(number) : 0;
  };
  if (slash != std::string_view::npos) {
    const Metre metre{whole(text.substr(0, slash)), whole(text.substr(slash + 1))};
    if (std::has_single_bit(unsigned(metre.unit)) && metre.unit <= 16 && metre.quarters() >= 1 &&
        metre.quarters() <= 12) {
      return metre;
    }
  }
  throw UserError("\"{}\" is not a metre of 1 to 12 quarter notes: write it like \"3/4\" or \"6/8\"", text);
}

std::string metre_text(Metre metre) { return fmt::format("{}/{}", metre.count, metre.unit); }

}  // namespace tarrean
