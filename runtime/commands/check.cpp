#include "runtime/commands/check.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "base/user_error.h"
#include "runtime/control/describe_control.h"
#include "runtime/inputs/feed.h"
#include "runtime/outputs/status_line.h"
#include "runtime/sound/synthesiser.h"
#include "runtime/stage/describe_stage.h"

namespace tarrean {
namespace {

std::string describe(const MusicConfig& music) {
  std::vector<std::string> parts;
  for (const ControlSetting& rest : music.rests) {
    const std::string value = std::visit([](const auto& any) { return fmt::to_string(any); }, rest.value);
    parts.push_back(target_name(rest.target) + " " + (value.empty() ? "auto" : value));
  }
  std::ranges::sort(parts);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const InputConfig& input) {
  std::string text(kind_names[int(input.kind)]);
  if (input.live) {
    const SourceSettings& live = *input.live;
    const std::pair<std::string_view, std::string_view> keys[] = {{"profile", live.profile},
                                                                  {"osc", live.osc},
                                                                  {"address", live.address},
                                                                  {"serial", live.serial},
                                                                  {"bluetooth", live.bluetooth}};
    for (const auto& [key, value] : keys) {
      if (!value.empty()) text += fmt::format(", {} {}", key, value);
    }
  }
  if (input.mqtt) text += fmt::format(", mqtt {}", input.mqtt->topic);
  if (input.mqtt && !input.mqtt->fields.empty())
    text += fmt::format(", field {}", fmt::join(input.mqtt->fields, " "));
  if (!input.midi.empty()) text += ", midi " + input.midi;
  if (!input.file.empty()) {
    const std::optional<Instant> end = replay_file(input)->end();
    text += fmt::format(", file {} ({})", input.file.filename().string(), end ? clock_face(*end) : "looped");
  }
  if (input.group) text += fmt::format(", a group by {}", combine_names[int(input.group->combine)]);
  if (input.simulate) text += ", simulated until a sensor speaks";
  if (input.record.empty()) return text;
  if (!is_directory(absolute(input.record).parent_path())) {
    throw UserError("{}: input.{}.record: the folder of {} does not exist", input.origin, input.name,
                    input.record.string());
  }
  text += ", recorded to " + input.record.string();
  return text;
}

std::string describe(const MapSettings& map) {
  std::string text = target_name(map.target);
  if (map.target.control == Control::beat)
    text += fmt::format(", {} to {} bpm", map.beat.slowest, map.beat.fastest);
  if (map.learns_range) text += ", in auto";
  if (map.in) text += fmt::format(", in {} to {}", map.in->from, map.in->to);
  if (map.out) text += fmt::format(", out {} to {}", map.out->from, map.out->to);
  if (!map.names.empty()) text += fmt::format(", out {}", fmt::join(map.names, " / "));
  if (!map.thresholds.empty()) text += fmt::format(", thresholds {}", fmt::join(map.thresholds, " / "));
  if (map.on_grid) text += ", on the grid";
  if (map.combine != Combine::median) text += fmt::format(", by {}", combine_names[int(map.combine)]);
  if (map.curve != Curve::linear) text += fmt::format(", {}", curve_names[int(map.curve)]);
  if (map.smooth > Duration::zero()) text += fmt::format(", smooth {} s", to_seconds(map.smooth));
  return text;
}

std::string describe(const Hours& hours) {
  std::string text;
  const auto list = [&](std::string_view title, const auto& items) {
    for (const auto& item : items) text += fmt::format("hours: {} {}\n", title, to_text(item));
  };
  list("open", hours.open);
  list("closed on", hours.closed);
  list(fmt::format("quiet (volume {})", hours.quiet_volume), hours.quiet);
  const std::time_t now = std::time(nullptr);
  return text + fmt::format("hours: {} now, on {:%a %d %b %H:%M %Z}\n",
                            period_names[int(hours.period_at(now))], fmt::localtime(now));
}

std::string describe(const PresenceSettings& presence, const std::vector<InputConfig>& inputs) {
  std::vector<std::string> signals;
  for (const auto& [input, signal] : presence.from) {
    signals.push_back(fmt::format("{}.{}{}", inputs[input].name, signal_names[int(signal)],
                                  is_event(signal) ? "" : fmt::format(" above {}", presence.above)));
  }
  return fmt::format("presence: {} for {} s; scene {} after {} s without\n", fmt::join(signals, " or "),
                     to_seconds(presence.wake_after), presence.empty, to_seconds(presence.empty_after));
}

std::string describe(const MqttSettings& mqtt) {
  return fmt::format(
      "broker: {}, port {}, {}{}{}\n", mqtt.host, mqtt.port, mqtt.tls ? "with TLS" : "unencrypted",
      mqtt.username.empty() ? "" : ", as " + mqtt.username,
      mqtt.home_assistant ? fmt::format("; \"{}\" in Home Assistant, under {}", mqtt.name, mqtt.topic())
                          : "");
}

}  // namespace

void check_command(const MusicOptions& options) {
  const Config config = read_config(options.config, options.changes);
  std::string text = fmt::format("music: {}\n", describe(config.music));
  for (const InputConfig& input : config.inputs)
    text += fmt::format("input {}: {}\n", input.name, describe(input));
  for (const MapSettings& map : config.maps) {
    text += fmt::format("map {}.{} to {}\n", config.inputs[map.input].name, signal_names[int(map.signal)],
                        describe(map));
  }
  text += describe_stage(config);
  text += describe_control(config);
  for (const SoundSettings& sound : config.sound_outputs) {
    const Synthesiser reads_the_soundfont(sound);
    text += fmt::format("output {}: sound from {}, ceiling {} dB\n", sound.name,
                        sound.soundfont.filename().string(), sound.ceiling);
  }
  if (config.web)
    text += fmt::format("dashboard: on {}, port {}\n", config.web->listen.host, config.web->listen.port);
  if (!config.hours.empty()) text += describe(config.hours);
  if (config.presence) text += describe(*config.presence, config.inputs);
  if (config.mqtt) text += describe(*config.mqtt);
  if (!config.state_file.empty()) text += fmt::format("state: kept in {}\n", config.state_file.string());
  fmt::print("{}The configuration is valid.\n", text);
}

}  // namespace tarrean
