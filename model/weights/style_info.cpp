#include "model/weights/style_info.h"

#include <algorithm>
#include <boost/json.hpp>

#include "base/user_error.h"

namespace tarrean {
namespace {

namespace json = boost::json;

constexpr char first_digit = '0';

/// An outline's bar is a run of characters, one for each value. `each(value, count)` writes or reads one.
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

auto writer_to(std::string& text) {
  return [&text](auto value, int) { text += char(first_digit + int(value)); };
}

auto reader_of(std::string_view& rest) {
  return [&rest]<class Value>(Value& value, int count) {
    const int digit = rest.empty() ? -1 : rest.front() - first_digit;
    if (digit < 0 || digit >= count) throw UserError("an outline is damaged");
    value = Value(digit);
    rest.remove_prefix(1);
  };
}

std::string metre_text(Metre metre) { return fmt::format("{}/{}", metre.count, metre.unit); }

json::value outline_to_json(const Outline& outline) {
  std::string bars, parts;
  for (const Conditions& bar : outline.bars) {
    for_each_value(bar, writer_to(bars));
    for_each_part_value(bar, writer_to(parts));
  }
  return {{"metre", metre_text(outline.metre)},
          {"minor", outline.bars.front().minor},
          {"texture", json::value_from(outline.bars.front().texture)},
          {"bars", bars},
          {"parts", parts}};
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
  return outline;
}

json::value style_to_json(const StyleInfo& style) {
  json::array metres, outlines, feels;
  for (const Metre& metre : style.metres) metres.emplace_back(metre_text(metre));
  for (const Outline& outline : style.outlines) outlines.push_back(outline_to_json(outline));
  for (const DrumFeel& feel : style.feels)
    feels.push_back(json::object{{"late", json::value_from(feel.late)}, {"spread", feel.spread}});
  return {{"name", style.name},
          {"slot", style.slot},
          {"tempo", style.tempo},
          {"metres", metres},
          {"programs", json::value_from(style.programs)},
          {"parts", json::value_from(style.parts)},
          {"energy", json::value_from(style.energy)},
          {"register", json::value_from(style.pitch_register)},
          {"tension", json::value_from(style.tension)},
          {"sustained", style.sustained},
          {"temperature", style.temperature},
          {"top_p", style.top_p},
          {"arrangement", style.arrangement},
          {"feels", feels},
          {"outlines", outlines}};
}

template <class Value>
void take_member(const json::value& object, std::string_view key, Value& value) {
  value = json::value_to<Value>(object.at(key));
}

/// Version 1 lists four parts.
template <class Value>
void take_parts(const json::value& object, std::string_view key, std::array<Value, part_count>& values) {
  values = {};
  for (std::size_t part = 0; const json::value& value : object.at(key).as_array())
    values.at(part++) = json::value_to<Value>(value);
}

StyleInfo style_from_json(const json::value& object) {
  StyleInfo style{.metres = {}};
  take_member(object, "name", style.name);
  take_member(object, "slot", style.slot);
  take_member(object, "tempo", style.tempo);
  take_parts(object, "programs", style.programs);
  take_parts(object, "parts", style.parts);
  take_member(object, "energy", style.energy);
  take_member(object, "register", style.pitch_register);
  take_member(object, "tension", style.tension);
  take_member(object, "sustained", style.sustained);
  for (const auto& metre : object.at("metres").as_array())
    style.metres.push_back(parse_metre(metre.as_string()));
  if (object.as_object().contains("outlines")) {
    take_member(object, "temperature", style.temperature);
    take_member(object, "top_p", style.top_p);
    take_member(object, "arrangement", style.arrangement);
    for (const auto& outline : object.at("outlines").as_array())
      style.outlines.push_back(outline_from_json(outline));
    for (const auto& feel : object.at("feels").as_array()) {
      take_member(feel, "late", style.feels.emplace_back().late);
      take_member(feel, "spread", style.feels.back().spread);
    }
  }
  const auto within = [](const auto& values, double low, double high) {
    return std::ranges::all_of(values, [&](double value) { return value >= low && value <= high; });
  };
  const auto is_playable = [&](const DrumFeel& feel) {
    return within(feel.late, -120, 120) && within(std::array{feel.spread}, 0, 120);
  };
  if (style.slot < 0 || style.slot >= style_slots || style.tempo < 20 || style.tempo > 300 ||
      style.metres.empty() || !within(style.programs, 0, 127) || !within(style.energy, 0, energy_levels) ||
      !within(style.pitch_register, 0, register_levels) || !within(style.tension, 0, tension_levels) ||
      !within(std::array{style.temperature / 2, style.top_p}, 0.1, 1) ||
      !std::ranges::all_of(style.feels, is_playable)) {
    throw UserError("a setting of the style \"{}\" is out of range", style.name);
  }
  return style;
}

}  // namespace

std::string encode_styles(const std::vector<StyleInfo>& styles) {
  json::array list;
  for (const StyleInfo& style : styles) list.push_back(style_to_json(style));
  return json::serialize(list);
}

std::vector<StyleInfo> decode_styles(std::string_view text) {
  const json::value list = json::parse(text);
  std::vector<StyleInfo> styles;
  for (const auto& style : list.as_array()) styles.push_back(style_from_json(style));
  if (styles.empty()) throw UserError("it has no style");
  return styles;
}

}  // namespace tarrean
