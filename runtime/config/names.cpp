#include "runtime/config/names.h"

#include <map>
#include <mutex>

#include "base/text.h"
#include "base/user_error.h"

namespace tarrean {
namespace {

template <class Named>
const Named& find_named(std::string_view what, const std::string& name, std::span<const Named> known) {
  std::vector<std::string_view> names;
  for (const Named& named : known) {
    if (named.name == name) return named;
    names.push_back(named.name);
  }
  if (known.empty()) throw UserError("there is no {0}: add a [{0}.NAME] table", what);
  throw UserError("unknown {} \"{}\": {}", what, name, suggest_spelling(name, names));
}

}  // namespace

std::shared_ptr<const Style> shared_style(const std::string& name_or_path) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const Style>> styles;
  const std::scoped_lock lock(mutex);
  if (!styles.contains(name_or_path)) styles.emplace(name_or_path, load_style(name_or_path));
  return styles.at(name_or_path);
}

void check_name(Control control, const std::string& name) {
  if (control == Control::style && name.empty()) throw UserError("name a style, as in \"piano\"");
  if (control == Control::style) shared_style(name);
  if (control == Control::key && !name.empty()) parse_key(name);
  if (control == Control::metre && !name.empty()) parse_metre(name);
}

std::string scene_named(const std::string& typed) { return lower_case(typed) == "none" ? "" : typed; }

void check_scene(const std::string& name, std::span<const SceneSettings> scenes) {
  if (!name.empty()) find_named("scene", name, scenes);
}

const WorkoutSettings& workout_named(const std::string& name, std::span<const WorkoutSettings> workouts) {
  return find_named("workout", name, workouts);
}

void check_setting(const ControlSetting& setting) {
  const Control control = setting.target.control;
  const auto* name = std::get_if<std::string>(&setting.value);
  const Range limits = limits_of(control);
  if (takes_events(control)) throw UserError("{} takes events, not a value", target_name(setting.target));
  if (takes_names(control)) {
    if (!name) throw UserError("{} takes a name", target_name(setting.target));
    check_name(control, *name);
  } else if (name || !limits.holds(std::get<double>(setting.value))) {
    throw UserError("{} takes a number from {} to {}", target_name(setting.target), limits.from, limits.to);
  }
}

}  // namespace tarrean
