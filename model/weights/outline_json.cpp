#include "model/weights/outline_json.h"

#include <algorithm>
#include <boost/json.hpp>

#include "base/user_error.h"

namespace tarrean {
namespace {

namespace json = boost::json;

constexpr int first_digit = '0', digit_count = 'z' - '0' + 1;
constexpr char end_of_rhythm = ' ';

[[noreturn]] void damaged() { throw UserError("an outline is damaged"); }

/// An outline's bar is a run of digits. `each(value, count)` writes or reads one value below `count`.
template <class Bar, class Each>
void for_each_value(Bar& bar, Each each) {
  each(bar.energy, energy_levels);
  each(bar.mood, mood_levels);
  each(bar.pitch_register, register_levels);
  each(bar.tension, tension_levels);
  each(bar.stage, stage_count);
  each(bar.parts, 1 << part_count);
  int low = bar.scale & 63, high = bar.scale >> 6;
  each(low, 64);
  each(high, 64);
  if constexpr (!std::is_const_v<Bar>) bar.scale = high << 6 | low;
  each(bar.bar_in_eight, 9);
  for (auto& likeness : bar.likeness) each(likeness, likeness_count);
  each(bar.bars_back, most_bars_back + 1);
  each(bar.drum_bars_back, most_bars_back + 1);
}

/// The same for what it says of each part.
template <class Bar, class Each>
void for_each_part_value(Bar& bar, Each each) {
  for (int part = 0; part < part_count; ++part) {
    if (!bar.may_outline(part)) continue;
    int half = bar.outlines[part].height / 2;
    each(half, 64);
    if constexpr (!std::is_const_v<Bar>) bar.outlines[part].height = 2 * half;
    each(bar.outlines[part].kept, kept_count);
  }
}

/// And for a note of a backing's rhythm.
template <class Note, class Each>
void for_each_note_value(Note& note, Each each) {
  for (const Field field : {Field::position, Field::part, Field::duration})
    each(note.values[index_of(field)], size_of(field));
}

auto writer_to(std::string& text) {
  return [&text](auto value, int count) {
    for (int unit = 1; unit < count; unit *= digit_count)
      text += char(first_digit + int(value) / unit % digit_count);
  };
}

auto reader_of(std::string_view& rest) {
  return [&rest]<class Value>(Value& value, int count) {
    int read = 0;
    for (int unit = 1; unit < count; unit *= digit_count) {
      const int digit = rest.empty() ? -1 : rest.front() - first_digit;
      read += digit * unit;
      if (digit < 0 || digit >= digit_count || read >= count) damaged();
      rest.remove_prefix(1);
    }
    value = Value(read);
  };
}

/// A beat's chord and rhythm are one number.
int beat_values(const Backing& backing) { return int(backing.rhythms.size() + 1) * chord_count; }

json::value backing_to_json(const Backing& backing) {
  std::string rhythms, beats;
  for (const std::vector<Word>& rhythm : backing.rhythms) {
    for (const Word& note : rhythm) for_each_note_value(note, writer_to(rhythms));
    rhythms += end_of_rhythm;
  }
  for (const auto& [chord, rhythm] : backing.beats)
    writer_to(beats)(rhythm * chord_count + chord, beat_values(backing));
  return {{"rhythms", rhythms}, {"beats", beats}};
}

Backing backing_from_json(const json::value& object, std::size_t beats) {
  static const Word blank = make_note_word({}, 0);
  Backing backing;
  for (std::string_view rest = object.at("rhythms").as_string(); !rest.empty(); rest.remove_prefix(1)) {
    std::vector<Word>& rhythm = backing.rhythms.emplace_back();
    while (!rest.starts_with(end_of_rhythm)) for_each_note_value(rhythm.emplace_back(blank), reader_of(rest));
  }
  if (backing.rhythms.size() > std::min<std::size_t>(beats, UINT16_MAX)) damaged();
  for (std::string_view rest = object.at("beats").as_string(); backing.beats.size() < beats;) {
    int both = 0;
    reader_of(rest)(both, beat_values(backing));
    backing.beats.push_back({std::uint8_t(both % chord_count), std::uint16_t(both / chord_count)});
  }
  return backing;
}

}  // namespace

json::value outline_to_json(const Outline& outline) {
  std::string bars, parts;
  for (const Conditions& bar : outline.bars) {
    for_each_value(bar, writer_to(bars));
    for_each_part_value(bar, writer_to(parts));
  }
  json::object object{{"metre", metre_text(outline.metre)},
                      {"minor", outline.bars.front().minor},
                      {"texture", json::value_from(outline.bars.front().texture)},
                      {"bars", bars},
                      {"parts", parts},
                      {"brightness", outline.brightness}};
  if (!outline.backing.beats.empty()) object["backing"] = backing_to_json(outline.backing);
  return object;
}

Outline outline_from_json(const json::value& object) {
  Outline outline{parse_metre(object.at("metre").as_string())};
  Conditions bar{.minor = object.at("minor").as_bool(),
                 .texture = json::value_to<Texture>(object.at("texture"))};
  std::string_view rest = object.at("bars").as_string();
  do {
    for_each_value(bar, reader_of(rest));
    outline.bars.push_back(bar);
  } while (!rest.empty());
  if (const json::value* parts = object.as_object().if_contains("parts")) {
    rest = parts->as_string();
    for (Conditions& read : outline.bars) for_each_part_value(read, reader_of(rest));
  }
  if (const json::value* brightness = object.as_object().if_contains("brightness"))
    outline.brightness = std::clamp(brightness->to_number<double>(), -1.0, 1.0);
  if (const json::value* backing = object.as_object().if_contains("backing"))
    outline.backing = backing_from_json(*backing, outline.bars.size() * BarShape::of(outline.metre).beats());
  return outline;
}

}  // namespace tarrean
