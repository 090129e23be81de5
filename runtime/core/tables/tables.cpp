#include "runtime/core/tables/tables.h"

#include "base/duration.h"
#include "base/text.h"

namespace tarrean {

Duration read_hold(const Entry& entry) {
  if (entry.is_text() && lower_case(entry.text()) == "forever") return longest_duration;
  return entry.duration({0.1, to_seconds(longest_duration)});
}

InputSettings read_hosted_input(const Entry& table) {
  table.allow_only({"kind", "hold", "simulate"});
  InputSettings input{.kind = Kind(table.need("kind", "\"heart_rate\"").choice(kind_names))};
  if (const auto hold = table.find("hold")) input.watch.hold = read_hold(*hold);
  if (const auto simulate = table.find("simulate")) input.simulate = simulate->flag();
  return input;
}

void read_steering_tables(const Entry& root, const InputTableReader& read_input, std::size_t most_inputs,
                          std::size_t most_maps, PerformanceSettings& settings) {
  if (const auto inputs = root.find("input")) {
    for (const Entry& table : at_most(most_inputs, inputs->members())) {
      InputSettings& input = settings.inputs.emplace_back(read_input(table));
      input.name = table.key();
      input.origin = table.origin();
      input.written = table.written();
    }
  }
  read_signals(root, most_inputs, settings.inputs);
  read_voices(root, settings);
  read_parts(root.find("part"), settings.music.rests, settings);
  if (const auto maps = root.find("map")) {
    for (const Entry& table : at_most(most_maps, maps->items()))
      settings.maps.push_back(read_map(table, settings));
  }
  read_scenes(root, settings);
  read_workouts(root, settings);
}

PerformanceSettings read_performance(const Entry& root, std::optional<FileReaders> files,
                                     const InputTableReader& read_input) {
  constexpr std::size_t most_inputs = 64, most_maps = 256;
  PerformanceSettings settings{.files = std::move(files)};
  read_music(root.find("music"), settings);
  read_steering_tables(root, read_input, most_inputs, most_maps, settings);
  if (const auto hours = root.find("hours")) settings.hours = read_hours(*hours);
  if (const auto presence = root.find("presence")) settings.presence = read_presence(*presence, settings);
  return settings;
}

}  // namespace tarrean
