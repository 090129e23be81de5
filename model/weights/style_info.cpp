#include "model/weights/style_info.h"

#include <algorithm>
#include <boost/json.hpp>

#include "base/user_error.h"
#include "model/weights/outline_json.h"

namespace tarrean {
namespace {

namespace json = boost::json;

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
