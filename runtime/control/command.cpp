#include "runtime/control/command.h"

#include <algorithm>

#include "base/text.h"
#include "base/user_error.h"
#include "runtime/config/names.h"

namespace tarrean {

Command command_to_set(ControlSetting setting) {
  const Control control = setting.target.control;
  if (auto* name = std::get_if<std::string>(&setting.value)) {
    if (control == Control::scene) *name = scene_named(*name);
    if ((control == Control::key || control == Control::metre) && lower_case(*name) == "auto") name->clear();
  }
  return {control == Control::scene ? Command::Verb::scene : Command::Verb::set, std::move(setting)};
}

std::vector<std::string> styles_on_offer(const Config& config) {
  std::vector<std::string> styles(shipped_styles.begin(), shipped_styles.end());
  for (const std::string& style : styles_named(config)) {
    if (std::ranges::count(styles, style) == 0) styles.push_back(style);
  }
  return styles;
}

void vet(const Command& command, const Config& config) {
  using enum Command::Verb;
  const auto* name = std::get_if<std::string>(&command.setting.value);
  const double number = name ? -1 : std::get<double>(command.setting.value);
  const std::vector<SceneSettings>& scenes = config.control.scenes;
  if (command.verb == set) {
    if (name && command.setting.target.control == Control::style &&
        std::ranges::count(styles_on_offer(config), *name) == 0) {
      throw UserError("only a shipped style, or one that the configuration names, can be chosen here");
    }
    check_setting(command.setting);
  } else if (command.verb == scene && name) {
    check_scene(*name, scenes);
  } else if (command.verb == scene && std::ranges::count(scenes, number, &SceneSettings::program) == 0) {
    throw UserError("no scene has the program number {}", number);
  } else if (command.verb == start_workout) {
    if (!name) throw UserError("a workout is started by its name");
    workout_named(*name, config.control.workouts);
  } else if ((command.verb == accent || command.verb == mute || command.verb == pause_workout) &&
             !Range{0, 1}.holds(number)) {
    throw UserError("this takes a number from 0 to 1");
  }
}

void obey(const Command& command, Conductor& conductor, Instant now) {
  using enum Command::Verb;
  const auto* name = std::get_if<std::string>(&command.setting.value);
  const double number = name ? 0 : std::get<double>(command.setting.value);
  switch (command.verb) {
    case set:
      return conductor.override_control(command.setting);
    case release:
      return conductor.release(command.setting.target);
    case release_all:
      return conductor.release_all();
    case scene:
      return name ? conductor.choose_scene(*name) : void(conductor.choose_scene_by_program(int(number)));
    case accent:
      return conductor.accent({now, number});
    case tap:
      return conductor.tap(now);
    case mute:
      return conductor.mute(command.part, number >= 0.5);
    case start_workout:
      return conductor.start_workout(*name);
    case stop_workout:
      return conductor.coach().stop();
    case pause_workout:
      return conductor.coach().pause(number >= 0.5);
    case next_phase:
      return conductor.coach().skip_phase();
    case panic:
      return;
  }
}

}  // namespace tarrean
