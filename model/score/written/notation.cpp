#include "model/score/written/notation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/score/written/cursor.h"

namespace tarrean {

int semitones_of(char letter) {
  constexpr std::array from_a{9, 11, 0, 2, 4, 5, 7};
  return from_a[(letter | 0x20) - 'a'];
}

double dotted(int dots) { return 2 - std::ldexp(1.0, -dots); }

std::optional<int> velocity_of(std::string_view mark) {
  if (mark == "mp") return 64;
  if (mark == "mf") return 80;
  if (mark == "fp" || mark == "sfp" || mark == "fzp" || mark == "sfzp") mark = "p";
  if (mark.empty() || mark.find_first_not_of(mark[0]) != std::string_view::npos) return std::nullopt;
  const int strength = int(std::min<std::size_t>(mark.size(), 3));
  if (mark[0] == 'p') return 64 - 16 * strength;
  if (mark[0] == 'f') return std::min(80 + 16 * strength, 127);
  return std::nullopt;
}

double sum_of_numbers(std::string_view text) {
  double sum = 0;
  for (Cursor cursor(text); !cursor.done(); cursor.take()) sum += cursor.digits().value_or(0);
  return sum;
}

}  // namespace tarrean
