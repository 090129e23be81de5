#include "model/score/abc/fields.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "model/score/written/notation.h"

namespace tarrean {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::string_view by_fifths = "fcgdaeb";

std::string_view take_word(Cursor& cursor) {
  cursor.take_any(blanks);
  if (cursor.skip("\"")) return cursor.until('"');
  return cursor.take(cursor.rest().find_first_of(" \t="));
}

bool is_clef(std::string_view word) {
  return std::ranges::any_of(
      std::array{"treble", "bass", "baritone", "tenor", "alto", "mezzo", "soprano", "perc"},
      [&](std::string_view clef) { return word.starts_with(clef); });
}

/// A clef, or one "name=value".
void take_property(Cursor& cursor, AbcTuning& tuning, std::string& name) {
  const std::string_view word = take_word(cursor);
  const std::string_view value = cursor.skip("=") ? take_word(cursor) : word;
  if (word == "clef" || is_clef(word)) tuning.clef_octaves = value.ends_with("+8") - value.ends_with("-8");
  if (word == "octave") tuning.octaves = parse_number(value).value_or(0);
  if (word == "transpose" || word == "t") tuning.semitones = parse_number(value).value_or(0);
  if (word == "name" || word == "nm") name = value;
}

/// Sharps beyond those of the major key on the same tonic.
std::optional<int> sharps_of_mode(std::string_view word) {
  constexpr std::array<std::string_view, 7> modes{"loc", "phr", "aeo", "dor", "mix", "ion", "lyd"};
  if (word == "m" || word.starts_with("min")) word = "aeo";
  if (word.starts_with("maj")) word = "ion";
  const auto* mode = std::ranges::find(modes, word.substr(0, 3));
  return mode == modes.end() ? std::nullopt : std::optional(int(mode - modes.begin()) - 5);
}

int take_sharps(Cursor& cursor) {
  int sharps = int(by_fifths.find(cursor.take())) - 1;
  if (cursor.skip("#")) {
    sharps += 7;
  } else if (cursor.skip("b")) {
    sharps -= 7;
  }
  const bool joined = is_letter(cursor.peek());
  Cursor ahead = cursor;
  ahead.take_any(blanks);
  const std::string_view word = ahead.take_any("abcdefghijklmnopqrstuvwxyz");
  const auto mode = sharps_of_mode(word);
  if (!mode && joined && word != "exp")
    throw UserError("the mode \"{:.20}\" is unknown; write as in K:Gm or K:D dor", word);
  if (mode || word == "exp") cursor = ahead;
  return word == "exp" ? 0 : sharps + mode.value_or(0);
}

void set_signature(int sharps, AbcTuning& tuning) {
  for (int i = 0; i < 7; ++i) tuning.signature[by_fifths[i] - 'a'] = int(std::floor((sharps - i + 6) / 7.0));
}

}  // namespace

void read_abc_key(std::string_view text, AbcTuning& tuning) {
  const std::string lower = lower_case(text);
  Cursor cursor(lower);
  const bool property_first = is_clef(lower) || contains(Cursor(lower).until(' ').substr(0, 10), "clef") ||
                              lower.starts_with("octave") || lower.starts_with("transpose") ||
                              lower.starts_with("middle") || lower.starts_with("staff");
  if (lower.empty() || cursor.skip("none")) {
    set_signature(0, tuning);
  } else if (cursor.skip("hp")) {
    set_signature(2, tuning);  // the Highland pipes' scale
  } else if (is_note_letter(cursor.peek()) && !property_first) {
    set_signature(take_sharps(cursor), tuning);
  } else if (!property_first && !contains("^_=", cursor.peek())) {
    throw UserError("the key \"{:.20}\" is unknown; write as in K:Gm or K:D dor", text);
  }
  for (std::string name; cursor.take_any(blanks), !cursor.done();) {
    if (cursor.skip("exp")) {
      set_signature(0, tuning);
    } else if (const auto accidental = take_abc_accidental(cursor)) {
      if (is_note_letter(cursor.peek())) tuning.signature[cursor.take() - 'a'] = *accidental;
    } else {
      take_property(cursor, tuning, name);
    }
  }
}

void read_abc_voice(std::string_view text, AbcTuning& tuning, std::string& name) {
  for (Cursor cursor(text); !cursor.done();) take_property(cursor, tuning, name);
}

std::optional<Metre> abc_metre(std::string_view text) {
  const std::string lower = lower_case(text);
  if (lower.starts_with("c|")) return Metre{2, 2};
  if (lower.starts_with('c')) return Metre{4, 4};
  if (!contains(text, '/')) return std::nullopt;
  Cursor cursor(text);
  const double count = sum_of_numbers(cursor.until('/'));
  cursor.take_any(blanks);
  return checked_metre(count, cursor.digits().value_or(0));
}

double abc_unit(std::string_view text) {
  Cursor cursor(text);
  const double count = cursor.digits().value_or(0);
  const double share = cursor.take_any("/ ").empty() ? 1 : cursor.digits().value_or(0);
  if (count == 0 || share == 0) throw UserError("the note length \"{:.20}\" should be as in L:1/8", text);
  return checked_quarters(4 * count / share);
}

std::optional<double> abc_tempo(std::string_view text, double unit) {
  double beat = 0;
  for (Cursor cursor(text); !cursor.done();) {
    Cursor ahead = cursor;
    if (const auto number = ahead.digits(); number && ahead.peek() == '/') {
      beat += 4 * take_abc_factor(cursor);
    } else if (number) {
      return *number * (beat > 0 ? beat : unit);
    } else if (cursor.skip("\"")) {
      cursor.until('"');
    } else if (cursor.take() == 'C') {
      beat = unit * take_abc_factor(cursor);
    }
  }
  return std::nullopt;
}

std::string abc_part_order(std::string_view text, Allowance& allowance) {
  std::string order;
  std::vector<std::size_t> open;
  std::size_t last = 0;  // where the part or group that a number repeats begins
  for (Cursor cursor(text); !cursor.done();) {
    if (const auto times = cursor.digits()) {
      const std::size_t length = order.size() - last;
      for (double time = 1; time < *times && length > 0; ++time) {
        allowance.spend(length);
        order.append(order, last, length);
      }
      continue;
    }
    const char sign = cursor.take();
    allowance.spend(1);
    if (sign >= 'A' && sign <= 'Z') {
      last = order.size();
      order += sign;
    } else if (sign == '(') {
      open.push_back(order.size());
    } else if (sign == ')' && !open.empty()) {
      last = open.back();
      open.pop_back();
    } else if (sign != '.' && sign != ' ') {
      return "";
    }
  }
  return order;
}

std::string abc_chord_name(std::string_view text) {
  Cursor cursor(trimmed(Cursor(text).until(';')));
  if (!is_note_letter(cursor.peek()) || cursor.peek() >= 'a' || cursor.rest().size() > 24) return "";
  std::string name(cursor.take(1));
  name += cursor.take_any("#b");
  std::string_view quality = cursor.until('/');
  // Brackets hold an alternative chord, "G(Em)", or else an alteration, "G7(b9)".
  if (Cursor inner(quality); inner.until('('), inner.peek() >= 'A' && inner.peek() <= 'G') {
    quality = trimmed(Cursor(quality).until('('));
  }
  if (quality == "d") quality = "dim";
  if (quality == "a" || quality == "+") quality = "aug";
  for (Cursor rest(quality); !rest.done();) {
    const auto skips = [&](std::string_view word) { return rest.skip(word); };
    if (rest.take_any("0123456789#b+-()").empty() &&
        std::ranges::none_of(std::array{"maj", "min", "dim", "aug", "sus", "add", "m", "M", "o", "a", "d"},
                             skips)) {
      return "";
    }
  }
  name += quality;
  if (!is_note_letter(cursor.peek())) return name;
  name += '/';
  name += char(cursor.take() & ~0x20);
  return name.append(cursor.take_any("#b"));
}

double take_abc_factor(Cursor& cursor) {
  double factor = cursor.digits().value_or(1);
  while (cursor.skip("/")) {
    const double divisor = cursor.digits().value_or(2);
    if (divisor == 0) throw UserError("a length is divided by 0");
    factor /= divisor;
  }
  return factor;
}

std::optional<int> take_abc_accidental(Cursor& cursor) {
  const std::string_view signs = cursor.take_any("^_=");
  if (signs.empty()) return std::nullopt;
  const double semitones = double(std::ranges::count(signs, '^') - std::ranges::count(signs, '_'));
  const double size = semitones * take_abc_factor(cursor);
  return std::isfinite(size) ? int(std::rint(std::clamp(size, -2.0, 2.0))) : 0;
}

}  // namespace tarrean
