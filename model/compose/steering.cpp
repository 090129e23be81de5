#include "model/compose/steering.h"

#include <bit>
#include <cmath>

#include "base/text.h"
#include "base/user_error.h"
#include "model/words/chord.h"

namespace tarrean {

Key parse_key(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (const auto tonic = take_pitch_class(rest)) {
    const std::string mode = lower_case(trimmed(rest));
    if (mode.empty()) return {*tonic};
    if (trimmed(rest) == "M" || mode == "maj" || mode == "major") return {*tonic, false};
    if (mode == "m" || mode == "min" || mode == "minor") return {*tonic, true};
  }
  throw UserError("\"{}\" is not a key: write it like \"D\", \"F# minor\" or \"Bb major\"", text);
}

std::string key_name(Key key) {
  return fmt::format("{}{}", pitch_class_name(key.tonic), !key.minor ? "" : *key.minor ? " minor" : " major");
}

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

}  // namespace tarrean
