#include "runtime/commands/check.h"

#include <fmt/format.h>

#include "runtime/inputs/feed.h"
#include "runtime/outputs/status_line.h"
#include "runtime/sound/synthesiser.h"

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
  if (!input.file.empty()) {
    const std::optional<Instant> end = replay_file(input)->end();
    text += fmt::format(", file {} ({})", input.file.filename().string(), end ? clock_face(*end) : "looped");
  }
  if (input.simulate) text += ", simulated until a sensor speaks";
  if (!input.record.empty()) text += ", recorded to " + input.record.string();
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
  if (map.curve != Curve::linear) text += fmt::format(", {}", curve_names[int(map.curve)]);
  if (map.smooth > Duration::zero()) text += fmt::format(", smooth {} s", to_seconds(map.smooth));
  return text;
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
  for (const MidiOutputConfig& output : config.midi_outputs) {
    text += fmt::format("output {}: MIDI port {}{}\n", output.name, output.client,
                        output.connect.empty() ? "" : ", to " + output.connect);
  }
  for (const SoundSettings& sound : config.sound_outputs) {
    const Synthesiser reads_the_soundfont(sound);
    text += fmt::format("output {}: sound from {}, ceiling {} dB\n", sound.name,
                        sound.soundfont.filename().string(), sound.ceiling);
  }
  if (config.web)
    text += fmt::format("dashboard: on {}, port {}\n", config.web->listen.host, config.web->listen.port);
  fmt::print("{}The configuration is valid.\n", text);
}

}  // namespace tarrean
