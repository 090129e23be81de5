#pragma once

#include <memory>
#include <string>

#include "mapping/scene_settings.h"
#include "mapping/workout_settings.h"
#include "model/compose/steering.h"

namespace tarrean {

inline constexpr std::array shipped_styles{"piano", "calm", "band", "song"};

/// `load_style`, remembered for as long as the program runs. Checking a configuration loads each style that
/// it names, so that a change of style while playing reads no file. Any thread may call it.
std::shared_ptr<const Style> shared_style(const std::string& name_or_path);

/// Throws UserError unless `name` is a style, a key or a metre, as `control` needs. The last two may be
/// empty.
void check_name(Control control, const std::string& name);

/// A scene's name as it was typed, or "" for "none".
std::string scene_named(const std::string& typed);

/// Both throw UserError, with the nearest spelling. "" is no scene, and passes.
void check_scene(const std::string& name, std::span<const SceneSettings> scenes);
const WorkoutSettings& workout_named(const std::string& name, std::span<const WorkoutSettings> workouts);

/// Throws UserError for a value that its control cannot take.
void check_setting(const ControlSetting& setting);

}  // namespace tarrean
