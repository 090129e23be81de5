#include "model/weights/model_file.h"

#include <algorithm>
#include <boost/json.hpp>

#include "base/text.h"
#include "base/user_error.h"
#include "model/weights/melody_layout.h"
#include "model/weights/migration.h"

namespace tarrean {

namespace {

namespace json = boost::json;

constexpr std::string_view model_format = "Tarrean model";
// 1 is TARREAN with four parts and 49 chords, 2 brought the GRU, and 3 has today's words and styles.
constexpr int model_version = 3;

template <class Value>
void take(const json::value& object, std::string_view key, Value& value) {
  value = json::value_to<Value>(object.at(key));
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
    unpack_all(model.weights);
    check_slots(melody_slots(), model.weights);
  } else {
    const json::value sizes = json::parse(file.metadata["sizes"]);
    take(sizes, "layers", model.sizes.layers);
    take(sizes, "width", model.sizes.width);
    take(sizes, "heads", model.sizes.heads);
    take(sizes, "window", model.sizes.window);
    check_sizes(model.sizes);
    if (file.metadata["version"] == "1") {
      unpack_all(model.weights);
      migrate_from_version_1(model.weights);
    }
    check_weights(model.sizes, model.weights);
  }
  model.styles = decode_styles(file.metadata["styles"]);
  const json::value sets = json::parse(file.metadata["sets"]);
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
  json::array sets;
  for (const TrainingSet& set : model.sets) {
    sets.push_back(json::object{{"name", set.name}, {"licence", set.licence}, {"credit", set.credit}});
  }
  TensorFile file{
      {{"styles", encode_styles(model.styles)}, {"sets", json::serialize(sets)}, {"recipe", model.recipe}},
      model.weights};
  if (model.network == NetworkKind::gru) {
    file.metadata["network"] = "gru";
  } else {
    file.metadata["sizes"] = json::serialize(
        json::object{{"layers", layers}, {"width", width}, {"heads", heads}, {"window", window}});
    file.metadata["vocabulary"] = json::serialize(vocabulary());
  }
  return encode_tensor_file(file, model_format, model_version, Precision::half);
}

void add_credits(ModelFile& model, const std::vector<TrainingSet>& sets) {
  for (const TrainingSet& set : sets) {
    if (std::ranges::count(model.sets, set.name, &TrainingSet::name) == 0) model.sets.push_back(set);
  }
}

ModelFile decode_model(std::string_view bytes, std::string_view name, Unpack unpack) {
  TensorFile file = decode_tensor_file(bytes, name, model_format, model_version, unpack);
  try {
    return model_from(std::move(file));
  } catch (const std::exception& error) {
    throw UserError("{}: not a model that can be played: {}", name, error.what());
  }
}

std::size_t index_of_style(std::span<const std::string_view> names, std::string_view name) {
  if (name.empty()) return 0;
  const auto found =
      std::ranges::find(names, lower_case(name), [](std::string_view known) { return lower_case(known); });
  if (found != names.end()) return found - names.begin();
  throw UserError("unknown style \"{}\": {}, or the path of a model", name, suggest_spelling(name, names));
}

const StyleInfo& ModelFile::style(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const StyleInfo& info : styles) names.push_back(info.name);
  return styles[index_of_style(names, name)];
}

}  // namespace tarrean
