#pragma once

#include <optional>
#include <string_view>

namespace tarrean {

/// Above C, of a letter from A to G in either case.
int semitones_of(char letter);

/// How much longer dots make a note: 1.5 for one.
double dotted(int dots);

/// The velocity that holds from a mark such as "mf" or "fp" on. An accent such as "sfz" sets none.
std::optional<int> velocity_of(std::string_view mark);

/// The sum of the whole numbers in a text: 7 for a metre's "3+2+2".
double sum_of_numbers(std::string_view text);

}  // namespace tarrean
