#include "runtime/stage/describe_stage.h"

#include <fmt/core.h>

namespace tarrean {
namespace {

std::string describe_output(const MidiOutputConfig& output) {
  const Routing& routing = output.routing;
  std::string text = fmt::format("output {}: MIDI port {}", output.name, output.client);
  if (!output.connect.empty()) text += ", to " + output.connect;
  for (int part = 0; routing.channels != Routing().channels && part < part_count; ++part) {
    const auto channel = routing.channels[part];
    text += fmt::format(", {} {}", part_names[part], channel ? fmt::format("on {}", *channel + 1) : "silent");
  }
  if (routing.latency > Duration::zero())
    text += fmt::format(", latency {:g} ms", 1000 * to_seconds(routing.latency));
  return text + (routing.clock ? ", with clock\n" : "\n");
}

std::string describe_input(const MidiInputSettings& input) {
  std::string text = fmt::format("midi {}: port {}", input.name, input.port.client);
  if (!input.port.connect.empty()) text += ", from " + input.port.connect;
  if (input.channel) text += fmt::format(", channel {}", *input.channel + 1);
  if (input.clock) text += ", follows its clock";
  if (const auto keys = input.keyboard.chords)
    text += fmt::format(", chords on {} to {}", keys->lowest, keys->highest);
  if (const auto keys = input.keyboard.theme)
    text += fmt::format(", themes on {} to {}", keys->lowest, keys->highest);
  return text + (input.scenes ? ", chooses scenes\n" : "\n");
}

}  // namespace

std::string describe_stage(const Config& config) {
  std::string text;
  for (const MidiInputSettings& input : config.stage.ports) text += describe_input(input);
  if (const auto link = config.stage.link)
    text += fmt::format("link: {} the tempo\n", link->lead ? "sets" : "follows");
  for (const MidiOutputConfig& output : config.midi_outputs) text += describe_output(output);
  for (const TakeSettings& take : config.stage.takes) {
    text += fmt::format("output {}: takes of {} s like {}, the last {} kept\n", take.name,
                        to_seconds(take.every), take.series.string(), take.keep);
  }
  return text;
}

}  // namespace tarrean
