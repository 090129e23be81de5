#include "model/weights/model_file.h"

#include <algorithm>
#include <boost/json.hpp>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "base/user_error.h"
#include "model/compose/steering.h"
#include "model/weights/melody_layout.h"
#include "model/weights/shipped_files.h"

namespace tarrean {

namespace {

namespace json = boost::json;

constexpr std::string_view model_format = "Tarrean model";
constexpr int model_version = 2;  // brought the GRU; a TARREAN model is still written as version 1
constexpr std::string_view song_style = "song", song_file = "<song>";

json::value style_to_json(const StyleInfo& style) {
  json::array metres;
  for (const Metre& metre : style.metres) metres.emplace_back(fmt::format("{}/{}", metre.count, metre.unit));
  return {{"name", style.name},
          {"slot", style.slot},
          {"tempo", style.tempo},
          {"metres", metres},
          {"programs", json::value_from(style.programs)},
          {"parts", json::value_from(style.parts)},
          {"energy", json::value_from(style.energy)},
          {"register", json::value_from(style.pitch_register)},
          {"tension", json::value_from(style.tension)},
          {"sustained", style.sustained}};
}

template <class Value>
void take(const json::value& object, std::string_view key, Value& value) {
  value = json::value_to<Value>(object.at(key));
}

StyleInfo style_from_json(const json::value& object) {
  StyleInfo style{.metres = {}};
  take(object, "name", style.name);
  take(object, "slot", style.slot);
  take(object, "tempo", style.tempo);
  take(object, "programs", style.programs);
  take(object, "parts", style.parts);
  take(object, "energy", style.energy);
  take(object, "register", style.pitch_register);
  take(object, "tension", style.tension);
  take(object, "sustained", style.sustained);
  for (const auto& metre : object.at("metres").as_array())
    style.metres.push_back(parse_metre(metre.as_string()));
  const auto within = [](const auto& values, double high) {
    return std::ranges::all_of(values, [&](double value) { return value >= 0 && value <= high; });
  };
  if (style.slot < 0 || style.slot >= style_slots || style.tempo < 20 || style.tempo > 300 ||
      style.metres.empty() || !within(style.programs, 127) || !within(style.energy, energy_levels) ||
      !within(style.pitch_register, register_levels) || !within(style.tension, tension_levels)) {
    throw UserError("a setting of the style \"{}\" is out of range", style.name);
  }
  return style;
}

json::value vocabulary() {
  json::object fields;
  for (int field = 0; field < field_count; ++field) fields[field_names[field]] = field_sizes[field];
  return {{"fields", fields},
          {"pulses_a_quarter", pulses_a_quarter},
          {"durations", json::value_from(note_lengths)}};
}

ModelFile model_from(TensorFile file) {
  ModelFile model{.recipe = file.metadata["recipe"], .weights = std::move(file.tensors)};
  if (file.metadata["network"] == "gru") {
    model.network = NetworkKind::gru;
    check_slots(melody_slots(), model.weights);
  } else {
    const json::value sizes = json::parse(file.metadata["sizes"]);
    take(sizes, "layers", model.sizes.layers);
    take(sizes, "width", model.sizes.width);
    take(sizes, "heads", model.sizes.heads);
    take(sizes, "window", model.sizes.window);
    check_sizes(model.sizes);
    check_weights(model.sizes, model.weights);
  }
  const json::value styles = json::parse(file.metadata["styles"]), sets = json::parse(file.metadata["sets"]);
  for (const auto& style : styles.as_array()) model.styles.push_back(style_from_json(style));
  if (model.styles.empty()) throw UserError("it has no style");
  for (const auto& object : sets.as_array()) {
    TrainingSet& set = model.sets.emplace_back();
    take(object, "name", set.name);
    take(object, "licence", set.licence);
    take(object, "credit", set.credit);
  }
  return model;
}

}  // namespace

std::string encode_model(const ModelFile& model) {
  const auto& [layers, width, heads, window] = model.sizes;
  json::array styles, sets;
  for (const StyleInfo& style : model.styles) styles.push_back(style_to_json(style));
  for (const TrainingSet& set : model.sets) {
    sets.push_back(json::object{{"name", set.name}, {"licence", set.licence}, {"credit", set.credit}});
  }
  TensorFile file{
      {{"styles", json::serialize(styles)}, {"sets", json::serialize(sets)}, {"recipe", model.recipe}},
      model.weights};
  const bool gru = model.network == NetworkKind::gru;
  if (gru) {
    file.metadata["network"] = "gru";
  } else {
    file.metadata["sizes"] = json::serialize(
        json::object{{"layers", layers}, {"width", width}, {"heads", heads}, {"window", window}});
    file.metadata["vocabulary"] = json::serialize(vocabulary());
  }
  return encode_tensor_file(file, model_format, gru ? model_version : 1, Precision::half);
}

void add_credits(ModelFile& model, const std::vector<TrainingSet>& sets) {
  for (const TrainingSet& set : sets) {
    if (std::ranges::count(model.sets, set.name, &TrainingSet::name) == 0) model.sets.push_back(set);
  }
}

ModelFile decode_model(std::string_view bytes, std::string_view name) {
  TensorFile file = decode_tensor_file(bytes, name, model_format, model_version);
  try {
    return model_from(std::move(file));
  } catch (const std::exception& error) {
    throw UserError("{}: not a model that can be played: {}", name, error.what());
  }
}

StyleSource find_style(const std::string& name_or_path) {
  if (std::filesystem::is_regular_file(name_or_path)) return {name_or_path, {}};
  constexpr std::string_view separator = ".safetensors#";
  if (const auto at = name_or_path.rfind(separator); at != std::string::npos) {
    return {name_or_path.substr(0, at + separator.size() - 1), name_or_path.substr(at + separator.size())};
  }
  if (name_or_path.find_first_of("./") != std::string::npos) return {name_or_path, {}};
  return {std::string(lower_case(name_or_path) == song_style ? song_file : ""), name_or_path};
}

ModelFile read_model(const std::string& file) {
  if (!file.empty() && file != song_file) return decode_model(read_file(file, most_tensor_file_bytes), file);
  const std::string_view name = file.empty() ? "shipped.safetensors" : "song.safetensors";
  return decode_model(shipped_weights(name), name);
}

const StyleInfo& style_named(const std::vector<StyleInfo>& styles, std::string_view name) {
  if (name.empty()) return styles.front();
  std::vector<std::string_view> names;
  for (const StyleInfo& style : styles) {
    if (lower_case(style.name) == lower_case(name)) return style;
    names.push_back(style.name);
  }
  throw UserError("unknown style \"{}\": {}, or the path of a model", name, suggest_spelling(name, names));
}

}  // namespace tarrean
