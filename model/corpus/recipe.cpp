#include "model/corpus/recipe.h"

#include <toml++/toml.h>

#include <algorithm>

#include "base/text.h"
#include "base/toml_guards.h"
#include "base/user_error.h"
#include "model/compose/steering.h"

namespace tarrean {
namespace {

[[noreturn]] void refuse(const toml::source_region& where, std::string_view why) {
  throw UserError("{}:{}: {}", where.path ? *where.path : "recipe", where.begin.line, why);
}

template <class Value>
Value value_of(const toml::node& node) {
  const auto value = toml_value<Value>(node);
  if (!value) {
    refuse(node.source(), std::is_same_v<Value, std::string> ? "write text in quotes here"
                          : std::is_same_v<Value, bool>      ? "write true or false here"
                                                             : "write a number here");
  }
  return *value;
}

double number_of(const toml::node& node, double low, double high) {
  const auto number = value_of<double>(node);
  if (!(number >= low && number <= high))
    refuse(node.source(), fmt::format("write {} to {} here", low, high));
  return number;
}

/// A table that may hold only the given keys.
class Table {
 public:
  Table(const toml::node& node, std::initializer_list<std::string_view> keys) : table_(node.as_table()) {
    if (!table_) refuse(node.source(), "write a table here");
    for (const auto& [key, value] : *table_) {
      if (std::ranges::find(keys, key.str()) != keys.end()) continue;
      refuse(value.source(),
             fmt::format("unknown key \"{}\": {}", key.str(), suggest_spelling(key.str(), keys)));
    }
  }

  const toml::node* find(std::string_view key) const { return table_->get(key); }
  const toml::node& at(std::string_view key) const {
    if (!find(key)) refuse(table_->source(), fmt::format("\"{}\" is missing", key));
    return *find(key);
  }
  template <class Value>
  void take(std::string_view key, Value& value) const {
    if (find(key)) value = value_of<Value>(at(key));
  }
  const toml::array& list(std::string_view key, std::size_t least, std::size_t most) const {
    const toml::array* list = at(key).as_array();
    if (!list || list->size() < least || list->size() > most) {
      refuse(at(key).source(), fmt::format("\"{}\" takes a list of {} to {} entries", key, least, most));
    }
    return *list;
  }
  std::optional<LevelRange> range(std::string_view key, double (*level)(double)) const {
    if (!find(key)) return std::nullopt;
    const toml::array& ends = list(key, 2, 2);
    return LevelRange{level(number_of(ends[0], 0, 127)), level(number_of(ends[1], 0, 127))};
  }

 private:
  const toml::table* table_;
};

std::size_t find_set(const toml::node& node, const Recipe& recipe) {
  const auto name = value_of<std::string>(node);
  std::vector<std::string_view> names;
  for (const Recipe::Set& set : recipe.sets) {
    if (set.credit.name == name) return names.size();
    names.push_back(set.credit.name);
  }
  refuse(node.source(), fmt::format("unknown set \"{}\": {}", name, suggest_spelling(name, names)));
}

Recipe::Take parse_take(const toml::node& node, const Recipe& recipe) {
  const Table table(node, {"set", "share", "least_in_scale", "most_clash", "most_onsets_a_second",
                           "four_four_with_drums", "drums_from"});
  Recipe::Take take{find_set(table.at("set"), recipe), number_of(table.at("share"), 1e-6, 1e6)};
  table.take("least_in_scale", take.least_in_scale);
  table.take("most_clash", take.most_clash);
  table.take("most_onsets_a_second", take.most_onsets_a_second);
  table.take("four_four_with_drums", take.four_four_with_drums);
  if (const auto* drums = table.find("drums_from")) take.drums_from = find_set(*drums, recipe);
  return take;
}

Recipe::Style parse_style(const toml::node& node, const Recipe& recipe) {
  const Table table(node, {"name", "tempo", "metres", "programs", "notes_a_beat", "mean_pitch", "clash",
                           "sustained", "takes"});
  Recipe::Style style{value_of<std::string>(table.at("name")), int(recipe.styles.size())};
  if (const auto* tempo = table.find("tempo")) style.tempo = number_of(*tempo, 20, 300);
  if (table.find("metres")) {
    for (const toml::node& metre : table.list("metres", 1, 32)) {
      const auto text = value_of<std::string>(metre);
      try {
        style.metres.push_back(parse_metre(text));
      } catch (const UserError& error) {
        refuse(metre.source(), error.what());
      }
    }
  }
  if (table.find("programs")) {
    const toml::array& programs = table.list("programs", part_count, part_count);
    style.programs.emplace();
    for (int part = 0; part < part_count; ++part)
      (*style.programs)[part] = int(number_of(programs[part], 0, 127));
  }
  style.energy = table.range("notes_a_beat", energy_level);
  style.pitch_register = table.range("mean_pitch", register_level);
  style.tension = table.range("clash", [](double clash) { return double(tension_level(clash)); });
  table.take("sustained", style.sustained);
  for (const toml::node& take : table.list("takes", 1, 100)) style.takes.push_back(parse_take(take, recipe));
  return style;
}

}  // namespace

Recipe plain_recipe(const std::vector<std::filesystem::path>& folders, const std::string& name, int slot) {
  Recipe recipe{.styles = {{name, slot}}};
  for (const auto& folder : folders) {
    recipe.styles[0].takes.push_back({recipe.sets.size()});
    recipe.sets.push_back({{std::filesystem::weakly_canonical(folder).filename(), "not stated", {}}, folder});
  }
  return recipe;
}

Recipe parse_recipe(const std::string& text, const std::string& file_name,
                    const std::filesystem::path& data) {
  check_toml_nesting(text, file_name);
  toml::table document;
  try {
    document = toml::parse(text, file_name);
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
  const Table root(document, {"set", "style"});
  Recipe recipe{.text = text};
  for (const toml::node& node : root.list("set", 1, 100)) {
    const Table table(node, {"folder", "licence", "credit", "sung_only"});
    TrainingSet credit{value_of<std::string>(table.at("folder")), "not stated"};
    table.take("licence", credit.licence);
    table.take("credit", credit.credit);
    recipe.sets.push_back({credit, data / credit.name});
    table.take("sung_only", recipe.sets.back().sung_only);
  }
  for (const toml::node& node : root.list("style", 1, style_slots))
    recipe.styles.push_back(parse_style(node, recipe));
  return recipe;
}

}  // namespace tarrean
