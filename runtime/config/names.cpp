#include "runtime/config/names.h"

#include <map>
#include <mutex>

#include "base/user_error.h"

namespace tarrean {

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

void check_setting(const ControlSetting& setting) {
  const Control control = setting.target.control;
  const auto* name = std::get_if<std::string>(&setting.value);
  const Range limits = limits_of(control);
  if (control == Control::beat) throw UserError("beat takes events, not a value");
  if (takes_names(control)) {
    if (!name) throw UserError("{} takes a name", target_name(setting.target));
    check_name(control, *name);
  } else if (name || !limits.holds(std::get<double>(setting.value))) {
    throw UserError("{} takes a number from {} to {}", target_name(setting.target), limits.from, limits.to);
  }
}

}  // namespace tarrean
