#include "model/corpus/recipe.h"

#include <algorithm>

#include "base/text.h"
#include "base/toml_entry.h"
#include "model/compose/arrangement.h"

namespace tarrean {
namespace {

std::vector<Entry> list_of(const Entry& entry, std::size_t least, std::size_t most) {
  std::vector<Entry> items = entry.items();
  if (items.size() < least || items.size() > most)
    throw entry.error("write a list of {} to {} entries", least, most);
  return items;
}

void take_number(const Entry& table, std::string_view key, Range limits, auto& value) {
  if (const auto entry = table.find(key)) value = entry->number(limits);
}

void take_flag(const Entry& table, std::string_view key, bool& value) {
  if (const auto entry = table.find(key)) value = entry->flag();
}

std::optional<LevelRange> levels_of(const Entry& table, std::string_view key, double (*level)(double)) {
  const auto entry = table.find(key);
  if (!entry) return std::nullopt;
  const std::vector<Entry> ends = list_of(*entry, 2, 2);
  return LevelRange{level(ends[0].number({0, 127})), level(ends[1].number({0, 127}))};
}

std::size_t find_set(const Entry& entry, const Recipe& recipe) {
  const std::string name = entry.text();
  std::vector<std::string_view> names;
  for (const Recipe::Set& set : recipe.sets) {
    if (set.credit.name == name) return names.size();
    names.push_back(set.credit.name);
  }
  throw entry.error("unknown set \"{}\": {}", name, suggest_spelling(name, names));
}

Recipe::Take parse_take(const Entry& table, const Recipe& recipe) {
  table.allow_only({"set", "share", "least_in_scale", "most_clash", "most_onsets_a_second", "onsets_a_beat",
                    "least_on_grid", "four_four_with_drums", "parts", "drums_from"});
  Recipe::Take take{find_set(table.need("set", "set = \"songs\""), recipe),
                    table.need("share", "share = 1").number({1e-6, 1e6})};
  take_number(table, "least_in_scale", {0, 1}, take.least_in_scale);
  take_number(table, "most_clash", {0, 1}, take.most_clash);
  take_number(table, "most_onsets_a_second", {0, 1e9}, take.most_onsets_a_second);
  take_number(table, "least_on_grid", {0, 1}, take.least_on_grid);
  take_flag(table, "four_four_with_drums", take.four_four_with_drums);
  if (const auto onsets = table.find("onsets_a_beat")) take.onsets_a_beat = onsets->range({0, 100});
  if (const auto parts = table.find("parts")) {
    take.parts.reset();
    for (const Entry& part : list_of(*parts, 1, part_count)) take.parts.set(part.choice(part_names));
  }
  if (const auto drums = table.find("drums_from")) take.drums_from = find_set(*drums, recipe);
  return take;
}

Recipe::Style parse_style(const Entry& table, const Recipe& recipe) {
  table.allow_only({"name", "playable", "tempo", "metres", "programs", "notes_a_beat", "mean_pitch", "clash",
                    "sustained", "temperature", "top_p", "clearest", "arrangement", "takes"});
  Recipe::Style style{table.need("name", "name = \"night\"").text(), int(recipe.styles.size())};
  take_flag(table, "playable", style.playable);
  take_number(table, "tempo", {20, 300}, style.tempo);
  if (const auto metres = table.find("metres")) {
    for (const Entry& metre : list_of(*metres, 1, 32)) style.metres.push_back(metre.parsed(parse_metre));
  }
  if (const auto programs = table.find("programs")) {
    for (const Entry& program : list_of(*programs, 1, part_count))
      style.programs.push_back(int(program.number({0, 127})));
  }
  style.energy = levels_of(table, "notes_a_beat", energy_level);
  style.pitch_register = levels_of(table, "mean_pitch", register_level);
  style.tension = levels_of(table, "clash", [](double clash) { return double(tension_level(clash)); });
  take_flag(table, "sustained", style.sustained);
  take_number(table, "temperature", {0.2, 2}, style.temperature);
  take_number(table, "top_p", {0.1, 1}, style.top_p);
  take_number(table, "clearest", {0.1, 1}, style.clearest_share);
  if (const auto arrangement = table.find("arrangement")) {
    read_arrangement(*arrangement);
    style.arrangement = arrangement->written();
  }
  for (const Entry& take : list_of(table.need("takes", "takes = [{ set = \"songs\", share = 1 }]"), 1, 100))
    style.takes.push_back(parse_take(take, recipe));
  return style;
}

}  // namespace

Recipe plain_recipe(const std::vector<std::filesystem::path>& folders, const std::string& name, int slot) {
  Recipe recipe{.styles = {{name, slot}}};
  for (const auto& folder : folders) {
    recipe.styles[0].takes.push_back({recipe.sets.size()});
    recipe.sets.push_back(
        {{std::filesystem::weakly_canonical(folder).filename(), "not stated", {}}, {folder}});
  }
  return recipe;
}

Recipe parse_recipe(const std::string& text, const std::string& file_name,
                    const std::filesystem::path& data) {
  const Entry root = Entry::parse(text, file_name);
  root.allow_only({"set", "style"});
  Recipe recipe{.text = text};
  for (const Entry& table : list_of(root.need("set", "[[set]]"), 1, 100)) {
    table.allow_only({"folder", "licence", "credit", "sung_only", "tested"});
    const auto text_of = [&](std::string_view key, const char* otherwise) {
      const auto entry = table.find(key);
      return entry ? entry->text() : otherwise;
    };
    const std::string folder = table.need("folder", "folder = \"songs\"").text();
    Recipe::Set set{{folder, text_of("licence", "not stated"), text_of("credit", "")}, {data / folder}};
    take_flag(table, "sung_only", set.source.sung_only);
    take_number(table, "tested", {0, 0.5}, set.source.tested);
    recipe.sets.push_back(std::move(set));
  }
  const Entry styles = root.need("style", "[[style]]");
  for (const Entry& table : list_of(styles, 1, style_slots))
    recipe.styles.push_back(parse_style(table, recipe));
  if (std::ranges::none_of(recipe.styles, &Recipe::Style::playable)) throw styles.error("none is playable");
  return recipe;
}

}  // namespace tarrean
