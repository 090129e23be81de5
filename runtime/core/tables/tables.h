#pragma once

#include "base/toml_entry.h"
#include "runtime/core/settings.h"

namespace tarrean {

// The readers of the tables that decide the music. All throw UserError.

using InputTableReader = std::function<InputSettings(const Entry& table)>;

/// An input that its host feeds: `kind`, `hold` and `simulate`.
InputSettings read_hosted_input(const Entry& table);

/// Those of `performance_tables` under `root`. The caller refuses any others that it does not know.
PerformanceSettings read_performance(const Entry& root, std::optional<FileReaders> files = {},
                                     const InputTableReader& read_input = read_hosted_input);
inline constexpr std::array<std::string_view, 10> performance_tables{
    "music", "input", "signal", "voice", "part", "map", "scene", "workout", "hours", "presence"};

/// The inputs, signals, voices, parts, maps, scenes and workouts under `root`, as the file itself and
/// [streams] hold them.
void read_steering_tables(const Entry& root, const InputTableReader& read_input, std::size_t most_inputs,
                          std::size_t most_maps, PerformanceSettings& settings);

// Each of these may refer to what `settings` already holds, and adds the styles that it names.
void read_music(const std::optional<Entry>& table, PerformanceSettings& settings);
void read_signals(const Entry& root, std::size_t most, std::vector<InputSettings>& inputs);
void read_voices(const Entry& root, PerformanceSettings& settings);
/// The tables under `parts`, each named after a part or a voice, as values for its controls.
void read_parts(const std::optional<Entry>& parts, std::vector<ControlSetting>& rests,
                PerformanceSettings& settings);
MapSettings read_map(const Entry& table, PerformanceSettings& settings);
void read_scenes(const Entry& root, PerformanceSettings& settings);
void read_workouts(const Entry& root, PerformanceSettings& settings);
Hours read_hours(const Entry& table);
PresenceSettings read_presence(const Entry& table, const PerformanceSettings& settings);

/// Those keys of [visits] that cut the music, into `settings.presence`. The others are the host's.
void read_visit_rules(const Entry& table, PerformanceSettings& settings);

std::string read_scene_name(const Entry& entry, const PerformanceSettings& settings);

/// The values that `table` gives to the controls before `end`, and to controllers. It may have `other_keys`
/// too.
void read_rests(const Entry& table, Control end, std::vector<std::string_view> other_keys,
                std::vector<ControlSetting>& rests, PerformanceSettings& settings);

/// The value that `entry` gives to the control `name`, which replaces any in `rests`.
void read_rest(const Entry& entry, const std::string& name, std::vector<ControlSetting>& rests,
               PerformanceSettings& settings);

Duration read_hold(const Entry& entry);

/// Each signal of each input, as "INPUT.SIGNAL".
std::vector<NamedSignal> signals_by_name(const std::vector<InputSettings>& inputs);

/// Sets the input and the signal of `map`.
void read_from(const Entry& from, const std::vector<InputSettings>& inputs, MapSettings& map);

/// The value of a control that takes names, checked. A model's path is made relative to the working folder.
std::string read_name(const Entry& entry, Control control, PerformanceSettings& settings);

}  // namespace tarrean
