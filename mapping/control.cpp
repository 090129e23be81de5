#include "mapping/control.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/user_error.h"

namespace tarrean {

Target parse_target(std::string_view name) {
  const std::string lower = lower_case(trimmed(name));
  if (lower.starts_with("cc")) {
    const auto number = lower.starts_with("cc.") ? parse_number(lower.substr(3)) : std::nullopt;
    if (!number || !Range{0, controller_count - 1}.holds(*number) || *number != std::floor(*number)) {
      throw UserError("\"{}\" is no controller: write cc.0 to cc.{}", name, controller_count - 1);
    }
    return {Control::cc, int(*number)};
  }
  const auto found = std::ranges::find(control_names, lower);
  if (found == control_names.end()) {
    throw UserError("unknown control \"{}\": {}", name, suggest_spelling(name, control_names));
  }
  return {Control(found - control_names.begin())};
}

std::string target_name(Target target) {
  if (target.control == Control::cc) return fmt::format("cc.{}", target.controller);
  return std::string(control_names[int(target.control)]);
}

Range limits_of(Control control) {
  if (control == Control::tempo || control == Control::beat) return {20, 300};
  if (control == Control::temperature) return {0, 2};
  if (control == Control::cc) return {0, 127};
  return {0, 1};
}

Range usual_range(Control control) {
  if (control == Control::tempo) return {60, 160};
  if (control == Control::temperature) return {0.7, 1.3};
  if (control == Control::accent) return {0.3, 0.9};
  return limits_of(control);
}

double resting_level(int controller) {
  constexpr int volume = 7, balance = 8, pan = 10, expression = 11;
  if (controller == volume) return 100;
  if (controller == expression) return 127;
  const bool shapes_the_sound = controller >= 70 && controller <= 79;
  return controller == balance || controller == pan || shapes_the_sound ? 64 : 0;
}

}  // namespace tarrean
