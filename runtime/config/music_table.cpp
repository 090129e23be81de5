#include <algorithm>
#include <mutex>

#include "base/text.h"
#include "model/compose/theme.h"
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

/// Gives the same theme again while its file is unchanged, so that a reload does not begin a new piece.
std::shared_ptr<const Theme> remembered_theme(const std::filesystem::path& score) {
  static std::mutex mutex;
  static std::pair<std::filesystem::path, std::filesystem::file_time_type> known;
  static std::shared_ptr<const Theme> theme;
  const std::scoped_lock lock(mutex);
  std::error_code reported_on_loading;
  const std::pair wanted(score, last_write_time(score, reported_on_loading));
  if (wanted != known) theme = load_theme(score);
  known = wanted;
  return theme;
}

}  // namespace

std::string read_name(const Entry& entry, Control control) {
  return entry.parsed([&](std::string name) {
    if (control == Control::style) {
      const bool is_path =
          name.find_first_of("/.") != std::string::npos || is_regular_file(entry.folder() / name);
      name = is_path ? entry.path().string() : lower_case(trimmed(name));
    } else if (control == Control::scene) {
      name = scene_named(name);
    } else if (lower_case(name) == "auto") {
      name.clear();
    }
    check_name(control, name);
    return name;
  });
}

void read_rests(const Entry& table, Control end, std::vector<std::string_view> other_keys,
                std::vector<ControlSetting>& rests) {
  std::vector<std::string_view> keys(control_names.begin(), control_names.begin() + int(end));
  keys.push_back("cc");
  keys.insert(keys.end(), other_keys.begin(), other_keys.end());
  table.allow_only(keys);
  for (const Entry& entry : table.members()) {
    if (entry.key() == "cc") {
      for (const Entry& level : entry.members()) read_rest(level, "cc." + level.key(), rests);
    } else if (std::ranges::count(other_keys, entry.key()) == 0) {
      read_rest(entry, entry.key(), rests);
    }
  }
}

MusicConfig read_music(const std::optional<Entry>& table) {
  MusicConfig music{.rests = usual_rests()};
  if (!table) return music;
  read_rests(*table, Control::beat, {"tempo_slew", "seed", "theme", "accompany"}, music.rests);
  if (const auto slew = table->find("tempo_slew")) music.tempo_slew = slew->number({0.1, 1000});
  if (const auto seed = table->find("seed")) music.seed = seed->whole_number({0, largest_seed});
  if (const auto accompany = table->find("accompany")) music.accompany = accompany->flag();
  if (const auto theme = table->find("theme")) {
    const std::filesystem::path score = theme->path();
    music.theme = theme->parsed([&](const std::string&) { return remembered_theme(score); });
  }
  return music;
}

}  // namespace tarrean
