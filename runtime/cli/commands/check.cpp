#include "runtime/cli/commands/check.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "base/duration.h"
#include "base/platform/local_time.h"
#include "base/user_error.h"
#include "runtime/core/feed.h"
#include "runtime/daemon/input_file.h"
#include "runtime/web/join_advice.h"
#include "runtime/web/server/certificate.h"

namespace tarrean {
namespace {

std::string describe(const ControlSetting& rest) {
  const std::string value = std::visit([](const auto& any) { return fmt::to_string(any); }, rest.value);
  return target_name(rest.target) + " " + (value.empty() ? "auto" : value);
}

std::string describe(const MusicSettings& music) {
  std::vector<std::string> parts;
  for (const ControlSetting& rest : music.rests) parts.push_back(describe(rest));
  std::ranges::sort(parts);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const InputSettings& input, const InputSource& from) {
  std::string text(kind_names[int(input.kind)]);
  if (from.live) {
    const SourceSettings& live = *from.live;
    const std::pair<std::string_view, std::string_view> keys[] = {{"profile", live.profile},
                                                                  {"osc", live.osc},
                                                                  {"address", live.address},
                                                                  {"serial", live.serial},
                                                                  {"bluetooth", live.bluetooth}};
    for (const auto& [key, value] : keys) {
      if (!value.empty()) text += fmt::format(", {} {}", key, value);
    }
  }
  if (from.mqtt) text += fmt::format(", mqtt {}", from.mqtt->topic);
  if (from.mqtt && !from.mqtt->fields.empty())
    text += fmt::format(", field {}", fmt::join(from.mqtt->fields, " "));
  if (input.source == InputSettings::Source::phones) text += ", from the phones that join";
  if (!from.midi.empty()) text += ", midi " + from.midi;
  if (!from.file.empty()) {
    std::string account;
    InputSettings described = input;
    described.recording = [&] {
      Recording recording = from.open_file(input.kind);
      account = describe_recording(recording, input.kind);
      return std::move(recording.samples);
    };
    const std::optional<Instant> end = replay(described)->end();
    text +=
        fmt::format(", file {} ({}{}): {}", from.file.filename().string(), end ? clock_face(*end) : "looped",
                    from.start > Duration::zero() ? " from " + clock_face(from.start) : "", account);
  }
  if (input.group) text += fmt::format(", a group by {}", combine_names[int(input.group->combine)]);
  if (input.simulate) text += ", simulated until a sensor speaks";
  if (from.record.empty()) return text;
  if (!is_directory(absolute(from.record).parent_path())) {
    throw UserError("{}: input.{}.record: the folder of {} does not exist", input.origin, input.name,
                    from.record.string());
  }
  text += ", recorded to " + from.record.string();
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
                            period_names[int(hours.period_at(local_time(now)))], fmt::localtime(now));
}

std::string describe(const PresenceSettings& presence, const std::vector<InputSettings>& inputs) {
  std::vector<std::string> signals;
  for (const auto& [input, signal] : presence.from) {
    signals.push_back(fmt::format("{}.{}{}", inputs[input].name, signal_names[int(signal)],
                                  is_event(signal) ? "" : fmt::format(" above {}", presence.above)));
  }
  return fmt::format("presence: {} for {} s; scene {} after {} s without\n", fmt::join(signals, " or "),
                     to_seconds(presence.wake_after), presence.empty, to_seconds(presence.empty_after));
}

std::string describe(const SceneSettings& scene) {
  std::string text = fmt::format("program {}, glide {} s", scene.program, to_seconds(scene.glide));
  for (const ControlSetting& rest : scene.rests) text += ", " + describe(rest);
  for (const MapSettings& map : scene.maps) text += ", a map to " + target_name(map.target);
  return text;
}

std::string describe(const WorkoutSettings& workout) {
  Duration length{};
  for (const Phase& phase : workout.phases) length += phase.length;
  return fmt::format("{} phases in {}{}", workout.phases.size(), clock_face(length),
                     workout.autostart ? ", from the start" : "");
}

std::string describe(const WebSettings& web, const std::vector<InputSettings>& inputs) {
  std::string text = fmt::format("dashboard: on {}, port {}", web.listen.host, web.listen.port);
  if (web.certificate) text += ", with the certificate " + web.certificate->certificate.string();
  if (!web.public_url.empty()) text += ", known to visitors as " + web.public_url;
  if (web.certificate) {
    const std::string trouble = Certificate(*web.certificate).trouble(std::chrono::system_clock::now());
    if (!trouble.empty()) text += "\ncertificate: " + trouble;
  }
  if (const std::string obstacle = obstacle_to_joining(web, inputs); !obstacle.empty())
    text += "\njoining: " + obstacle;
  return text + "\n";
}

}  // namespace

void check_command(const MusicOptions& options) {
  const Config config = read_config(options.config, options.changes);
  std::string text = fmt::format("music: {}\n", describe(config.music));
  for (std::size_t index = 0; const InputSettings& input : config.inputs) {
    text += input.expression
                ? fmt::format("signal {}: {}\n", input.name, input.expression->text)
                : fmt::format("input {}: {}\n", input.name, describe(input, config.sources[index++]));
  }
  for (const VoiceSettings& voice : config.voices) {
    std::vector<int> channels = voice.channels;
    for (int& channel : channels) ++channel;
    text += fmt::format("voice {}: {}.{}, pitch {}, on channel {}\n", voice.name,
                        config.inputs[voice.input].name, signal_names[int(voice.signal)],
                        voice.pitch == VoicePitch::fixed ? fmt::to_string(voice.note)
                                                         : std::string(voice_pitch_names[int(voice.pitch)]),
                        fmt::join(channels, ", "));
  }
  for (const MapSettings& map : config.maps) {
    text += fmt::format("map {}.{} to {}\n", config.inputs[map.input].name, signal_names[int(map.signal)],
                        describe(map));
  }
  for (const SceneSettings& scene : config.scenes)
    text += fmt::format("scene {}: {}\n", scene.name, describe(scene));
  for (const WorkoutSettings& workout : config.workouts)
    text += fmt::format("workout {}: {}\n", workout.name, describe(workout));
  text += describe(config.stage);
  for (const OutputSettings& output : config.outputs)
    text += fmt::format("output {}: {}\n", output.name, output.describe());
  if (config.control) text += fmt::format("control: {}\n", describe(*config.control));
  if (config.streams) text += fmt::format("streams: {}\n", describe(*config.streams));
  if (config.web) text += describe(*config.web, config.inputs);
  if (!config.hours.empty()) text += describe(config.hours);
  if (config.presence) text += describe(*config.presence, config.inputs);
  if (config.visits) text += describe(*config.visits, *config.presence->visits);
  if (config.mqtt) text += describe(*config.mqtt);
  if (!config.state_file.empty()) text += fmt::format("state: kept in {}\n", config.state_file.string());
  fmt::print("{}The configuration is valid.\n", text);
}

}  // namespace tarrean
