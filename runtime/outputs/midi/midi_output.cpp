#include "runtime/outputs/midi/midi_output.h"

#include "base/toml_entry.h"
#include "runtime/core/names.h"
#include "runtime/outputs/midi/midi_port.h"

namespace tarrean {
namespace {

std::string describe(const PortSettings& port, const Routing& routing,
                     std::span<const VoiceSettings> voices) {
  std::string text = "MIDI port " + port.client;
  if (!port.connect.empty()) text += ", to " + port.connect;
  for (const std::string& name : part_and_voice_names(voices)) {
    if (routing.channels == Routing().channels) break;
    const auto channel = routing.destination(channels_of(name, voices).front());
    text += fmt::format(", {} {}", name, channel ? fmt::format("on {}", *channel + 1) : "silent");
  }
  if (routing.latency > Duration::zero())
    text += fmt::format(", latency {:g} ms", 1000 * to_seconds(routing.latency));
  return text + (routing.clock ? ", with clock" : "");
}

}  // namespace

std::optional<OutputSettings> read_midi_output(const Entry& table, std::span<const VoiceSettings> voices) {
  table.allow_only({"midi", "connect", "system", "fallback", "parts", "channels", "mute", "latency",
                    "programs", "clock", "synth", "record", "osc"});
  const Entry client = table.need("midi", "\"Tarrean\", or else synth = true");
  const PortSettings port = read_midi_port(table, client, client.text());
  const Routing routing = read_routing(table, voices);
  const auto fallback = table.find("fallback");
  return OutputSettings{
      .routing = routing,
      .open = [=](const OutputContext&) { return std::make_shared<MidiPort>(port, routing); },
      .describe = [text = describe(port, routing, voices)] { return text; },
      .own = MidiFallback{fallback ? fallback->text() : ""}};
}

}  // namespace tarrean
