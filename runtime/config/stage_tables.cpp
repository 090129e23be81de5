#include <algorithm>

#include "base/text.h"
#include "runtime/config/routing_keys.h"
#include "runtime/config/tables.h"
#include "runtime/link/link_session.h"

namespace tarrean {
namespace {

constexpr std::size_t longest_client_name = 48;  // JACK takes 63 bytes, and may add a number
constexpr std::size_t most_midi_inputs = 16;

PortSettings read_port(const Entry& table, const Entry& naming, std::string client) {
  if (client.empty() || client.size() > longest_client_name || client.find(':') != std::string::npos) {
    throw naming.error(
        "this names our own port, in 1 to {} bytes and with no colon; another's port goes in \"connect\"",
        longest_client_name);
  }
  PortSettings port{std::move(client)};
  if (const auto connect = table.find("connect")) port.connect = connect->text();
  if (const auto system = table.find("system")) port.system = MidiSystem(system->choice(midi_system_names));
  return port;
}

/// True for every key, or the lowest and the highest.
std::optional<KeyRange> read_key_range(const std::optional<Entry>& entry) {
  if (!entry || (!entry->is_list() && !entry->flag())) return std::nullopt;
  const Range keys = entry->is_list() ? entry->range({0, 127}) : Range{0, 127};
  return KeyRange{int(std::min(keys.from, keys.to)), int(std::max(keys.from, keys.to))};
}

MidiInputSettings read_midi_input(const Entry& table) {
  if (!table.is_table()) throw table.error("a MIDI input needs a name: begin it with [midi.NAME]");
  table.allow_only({"connect", "system", "channel", "clock", "chords", "latch", "theme", "scenes", "panic"});
  const auto flag = [&](std::string_view key) { return table.find(key) && table.find(key)->flag(); };
  MidiInputSettings input{
      .name = table.key(),
      .port = read_port(table, table, "Tarrean " + table.key()),
      .clock = flag("clock"),
      .scenes = flag("scenes"),
      .keyboard = {read_key_range(table.find("chords")), flag("latch"), read_key_range(table.find("theme"))}};
  if (const auto channel = table.find("channel")) input.channel = channel->whole_number({1, 16}) - 1;
  if (const auto panic = table.find("panic")) input.panic = panic->parsed(MidiSource::parse);
  return input;
}

void add_tap(const Entry& entry, std::size_t input, std::vector<MidiInputSettings>& ports) {
  entry.parsed([&](const std::string& text) {
    for (MidiInputSettings& port : ports) {
      if (text.starts_with(port.name + "."))
        return port.taps.push_back({input, MidiSource::parse(text.substr(port.name.size() + 1))});
    }
    const std::string name = ports.empty() ? "keys" : ports.front().name;
    throw UserError("begin it with the NAME of a [midi.NAME] table, as in \"{0}.cc.74\" or \"{0}.notes\"",
                    name);
  });
}

LinkSettings read_link(const Entry& table) {
  table.allow_only({"lead", "start_stop"});
  if (!LinkSession::is_built()) {
    throw table.error(
        "this build has no Ableton Link, which is under the GPL: install ableton-link-dev, and build with "
        "-DTARREAN_LINK=ON");
  }
  const auto flag = [&](std::string_view key) { return table.find(key) && table.find(key)->flag(); };
  return {flag("lead"), flag("start_stop")};
}

}  // namespace

MidiOutputConfig read_midi_output(const Entry& table) {
  table.allow_only({"midi", "connect", "system", "fallback", "parts", "channels", "mute", "latency",
                    "programs", "clock", "synth", "record", "osc"});
  const Entry client = table.need("midi", "\"Tarrean\", or else synth = true");
  const auto fallback = table.find("fallback");
  return {read_port(table, client, client.text()), table.key(), fallback ? fallback->text() : "",
          read_routing(table)};
}

TakeSettings read_take_output(const Entry& table) {
  table.allow_only({"record", "every", "keep"});
  const Entry record = table.need("record", "\"takes/hall.mid\"");
  TakeSettings take{table.key(), record.path()};
  if (lower_case(take.series.extension().string()) != ".mid")
    throw record.error("the name should end in .mid");
  if (const auto every = table.find("every")) take.every = every->duration({1, 48 * 3600});
  if (const auto keep = table.find("keep")) take.keep = keep->whole_number({1, 10'000});
  return take;
}

void read_stage_tables(const Entry& root, Config& config) {
  StageSettings& stage = config.stage;
  const auto follow = [&](const Entry& entry) {
    if (stage.first_sync.outside)
      throw entry.error("only one clock can be followed: remove this, or the other");
    stage.first_sync.outside.emplace();
  };
  if (const auto link = root.find("link")) {
    stage.link = read_link(*link);
    follow(*link);
  }
  if (const auto ports = root.find("midi")) {
    for (const Entry& table : ports->members()) {
      if (stage.ports.size() == most_midi_inputs)
        throw table.error("past the limit of {} such tables", most_midi_inputs);
      if (stage.ports.emplace_back(read_midi_input(table)).clock) follow(*table.find("clock"));
    }
  }
  for (std::size_t index = 0; index < config.inputs.size(); ++index) {
    const InputConfig& input = config.inputs[index];
    if (!input.midi.empty()) add_tap(*root.find("input")->find(input.name)->find("midi"), index, stage.ports);
  }
  for (const MidiOutputConfig& output : config.midi_outputs) {
    stage.latency = std::max(stage.latency, output.routing.latency);
    stage.first_sync.sends_clock |= output.routing.clock;
  }
  for (const SoundSettings& sound : config.sound_outputs)
    stage.latency = std::max(stage.latency, sound.routing.latency);
}

}  // namespace tarrean
