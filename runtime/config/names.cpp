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

}  // namespace tarrean
