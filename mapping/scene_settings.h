#pragma once

#include <algorithm>
#include <span>

#include "mapping/map_settings.h"

namespace tarrean {

/// One [scene.NAME]. It takes over each control that it names, by a value or a map, and leaves the rest
/// alone.
struct SceneSettings {
  std::string name;
  int program = 0;  // as a MIDI program change counts, from 0
  Duration glide = std::chrono::seconds(2);
  std::vector<ControlSetting> rests;
  std::vector<MapSettings> maps;
};

/// Null if there is none of that name.
inline const SceneSettings* find_scene(std::span<const SceneSettings> scenes, std::string_view name) {
  const auto found = std::ranges::find(scenes, name, &SceneSettings::name);
  return found == scenes.end() ? nullptr : &*found;
}

}  // namespace tarrean
