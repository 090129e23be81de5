#include <algorithm>

#include "base/text.h"
#include "model/compose/steering.h"
#include "runtime/config/names.h"
#include "runtime/config/tables.h"

namespace tarrean {
namespace {

constexpr double resting_volume = 0.8;
constexpr double largest_seed = 9007199254740992.0;  // the whole numbers that a double holds

std::vector<ControlSetting> usual_rests() {
  const Steering usual;
  return {{{Control::temperature}, usual.temperature},
          {{Control::energy}, usual.energy},
          {{Control::mood}, usual.mood},
          {{Control::pitch_register}, usual.pitch_register},
          {{Control::tension}, usual.tension},
          {{Control::playing}, 1.0},
          {{Control::volume}, resting_volume},
          {{Control::key}, ""},
          {{Control::metre}, ""},
          {{Control::style}, "piano"}};
}

void read_rest(const Entry& entry, const std::string& name, std::vector<ControlSetting>& rests) {
  Target target;
  try {
    target = parse_target(name);
  } catch (const UserError& cause) {
    throw entry.error("{}", cause.what());
  }
  std::erase_if(rests, [&](const ControlSetting& rest) { return rest.target == target; });
  rests.emplace_back().target = target;
  ControlValue& value = rests.back().value;
  if (takes_names(target.control)) {
    value = read_name(entry, target.control);
  } else if (target.control == Control::playing) {
    value = double(entry.flag());
  } else {
    value = entry.number(limits_of(target.control));
  }
}

}  // namespace

std::string read_name(const Entry& entry, Control control) {
  return entry.parsed([&](std::string name) {
    if (control == Control::style) {
      const bool is_path =
          name.find_first_of("/.") != std::string::npos || is_regular_file(entry.folder() / name);
      name = is_path ? entry.path().string() : lower_case(trimmed(name));
    } else if (lower_case(name) == "auto") {
      name.clear();
    }
    check_name(control, name);
    return name;
  });
}

MusicConfig read_music(const std::optional<Entry>& table) {
  MusicConfig music{.rests = usual_rests()};
  if (!table) return music;
  std::vector<std::string_view> keys(control_names.begin(), control_names.begin() + int(Control::beat));
  keys.insert(keys.end(), {"cc", "tempo_slew", "seed"});
  table->allow_only(keys);
  for (const Entry& entry : table->members()) {
    if (entry.key() == "tempo_slew") {
      music.tempo_slew = entry.number({0.1, 1000});
    } else if (entry.key() == "seed") {
      music.seed = entry.whole_number({0, largest_seed});
    } else if (entry.key() == "cc") {
      for (const Entry& level : entry.members()) read_rest(level, "cc." + level.key(), music.rests);
    } else {
      read_rest(entry, entry.key(), music.rests);
    }
  }
  return music;
}

}  // namespace tarrean
