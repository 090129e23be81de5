#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "mapping/expression/expression.h"
#include "mapping/group_settings.h"
#include "mapping/hours.h"
#include "mapping/map_settings.h"
#include "mapping/presence.h"
#include "mapping/scene_settings.h"
#include "mapping/voice/voice_settings.h"
#include "mapping/watch_settings.h"
#include "mapping/workout_settings.h"

namespace tarrean {

class Style;
struct Theme;

/// The [music] table.
struct MusicSettings {
  /// A resting value for every control that has one, be that a part's. Without `tempo`, the style's own is
  /// taken.
  std::vector<ControlSetting> rests;
  double tempo_slew = 4;  // quarter notes a minute, each second
  std::optional<std::uint64_t> seed;
  std::shared_ptr<const Theme> theme;
  bool accompany = true;
};

/// What the core knows of an [input.NAME] table. Its device or file is the host's. A [signal.NAME] is an
/// input too, of the kind `value`, and follows the others.
struct InputSettings {
  enum class Source : std::uint8_t { host, file, osc, serial, bluetooth, midi, mqtt, phones, expression };

  std::string name;
  std::string origin;   // "show.toml:12"
  std::string written;  // its table as TOML, by which a reload knows it for unchanged
  Kind kind = Kind::value;
  WatchSettings watch;
  std::optional<GroupSettings> group;  // several people, told apart by id or by sender
  Source source = Source::host;
  bool simulate = false;  // a simulated person stands in until a real sensor speaks
  bool simulated_person_rests = false;

  /// If set, the input replays what this returns, which is never empty. It may throw UserError.
  std::function<std::vector<Sample>()> recording;
  bool loop = false;

  std::optional<Expression> expression;  // of a [signal.NAME]
};

/// The inputs that have an expression, each after those that it reads. Throws UserError, naming a circle.
inline std::vector<std::size_t> signal_order(const std::vector<InputSettings>& inputs) {
  std::vector<NamedExpression> named;
  for (const InputSettings& input : inputs)
    named.push_back({input.name, input.expression ? &*input.expression : nullptr});
  return evaluation_order(named);
}

/// How a host reads the files that settings name. These may throw UserError.
struct FileReaders {
  std::function<bool(const std::filesystem::path&)> exists;
  std::function<std::shared_ptr<const Style>(const std::string&)> style;
  std::function<std::shared_ptr<const Theme>(const std::filesystem::path&)> theme;
  std::function<std::string(const std::filesystem::path&)> text;
};

/// All that decides the music.
struct PerformanceSettings {
  MusicSettings music;
  std::vector<InputSettings> inputs;
  std::vector<VoiceSettings> voices;
  std::vector<MapSettings> maps;
  std::vector<SceneSettings> scenes;
  std::vector<WorkoutSettings> workouts;
  Hours hours;
  std::optional<PresenceSettings> presence;

  /// Each style that is named above, loaded, so that a change of style while playing reads nothing.
  std::map<std::string, std::shared_ptr<const Style>> styles;
  std::optional<FileReaders> files;  // empty for a host that has none
};

}  // namespace tarrean
