#include "model/score/kern/tokens.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/score/limits.h"
#include "model/score/written/cursor.h"
#include "model/score/written/notation.h"

namespace tarrean {
namespace {

/// "8" is an eighth, "3%2" two thirds of a whole note, "0" a breve and "00" a long.
double undotted_quarters(Cursor& cursor) {
  const std::size_t zeros = cursor.take_any("0").size();
  const auto share = cursor.digits();
  if (!share) return 4 * std::exp2(double(zeros));
  return 4 * (cursor.skip("%") ? cursor.digits().value_or(1) : 1) / *share;
}

}  // namespace

KernNote parse_kern_note(std::string_view text) {
  KernNote note;
  char letter = 0;
  int letters = 0, alteration = 0, dots = 0;
  bool rest = false;
  for (Cursor cursor(text); !cursor.done();) {
    if (is_digit(cursor.peek()) && !note.duration) {
      note.duration = undotted_quarters(cursor);
      continue;
    }
    const char sign = cursor.take();
    if (is_note_letter(sign) && (letter == 0 || sign == letter)) {
      letter = sign;
      ++letters;
    }
    dots += sign == '.';
    alteration += (sign == '#') - (sign == '-');
    rest |= sign == 'r';
    note.grace |= sign == 'q' || sign == 'Q';
    note.tied_on |= sign == '[' || sign == '_';
    note.tied_back |= sign == ']' || sign == '_';
  }
  if (note.duration) note.duration = checked_duration(*note.duration * dotted(dots));
  if (letter != 0 && !rest) {
    // "c" is middle C, "cc" the octave above and "C" the octave below.
    const double octaves = letter >= 'a' ? letters - 1 : -letters;
    note.pitch = checked_pitch(60 + 12 * octaves + semitones_of(letter) + alteration);
  }
  return note;
}

std::optional<int> kern_velocity(std::string_view token) {
  Cursor cursor(token);
  cursor.take_any("<>()[] ");
  return velocity_of(cursor.take_any("pmfszr"));
}

std::optional<int> kern_program(std::string_view code) {
  using Instrument = std::pair<std::string_view, int>;
  constexpr auto instruments = std::to_array<Instrument>(
      {{"piano", 0},  {"cemba", 6},  {"organ", 19}, {"guitr", 24}, {"violn", 40}, {"viola", 41},
       {"cello", 42}, {"cbass", 43}, {"arpa", 46},  {"timpa", 47}, {"vox", 52},   {"soprn", 52},
       {"alto", 52},  {"tenor", 52}, {"bass", 52},  {"tromp", 56}, {"tromb", 57}, {"tuba", 58},
       {"cor", 60},   {"oboe", 68},  {"fagot", 70}, {"clar", 71},  {"picco", 72}, {"flt", 73}});
  const auto* found = std::ranges::find(instruments, code, &Instrument::first);
  return found == instruments.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tarrean
