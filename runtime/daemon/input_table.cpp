#include "runtime/daemon/input_table.h"

#include "base/duration.h"
#include "base/text.h"
#include "runtime/core/tables/tables.h"
#include "runtime/daemon/input_file.h"
#include "runtime/web/join/phone_sensor.h"
#include "sensors/live/source_plan.h"
#include "sensors/live/source_table.h"

namespace tarrean {
namespace {

constexpr std::array<std::string_view, 4> transports{"osc", "serial", "bluetooth", "midi"};

void refuse(const Entry& table, std::span<const std::string_view> keys, std::string_view reason) {
  for (const std::string_view key : keys) {
    if (const auto entry = table.find(key)) throw entry->error("{}", reason);
  }
}

GroupSettings read_group(const Entry& table) {
  GroupSettings group;
  if (const auto leader = table.find("leader")) group = {Combine::leader, member_key(leader->text())};
  if (const auto combine = table.find("combine")) group.combine = Combine(combine->choice(combine_names));
  return group;
}

/// What `midi` says is checked with the other MIDI tables.
Kind read_midi_kind(const Entry& table, const Entry& midi) {
  refuse(table, {{"osc", "serial", "bluetooth", "profile"}},
         "an input has one source: remove this or \"midi\"");
  if (const auto kind = table.find("kind")) return Kind(kind->choice(kind_names));
  return lower_case(midi.text()).find(".note") == std::string::npos ? Kind::value : Kind::onset;
}

InputSettings read_device_input(const Entry& table, InputSource& from) {
  if (!table.is_table()) throw table.error("an input needs a name: begin it with [input.NAME]");
  table.allow_only({"kind",    "osc",   "address", "serial", "baud",  "bluetooth", "profile",  "channel",
                    "columns", "rate",  "file",    "loop",   "hold",  "record",    "simulate", "midi",
                    "mqtt",    "group", "combine", "leader", "start", "join"});
  InputSettings input;
  if (const auto hold = table.find("hold")) input.watch.hold = read_hold(*hold);
  if (const auto simulate = table.find("simulate")) input.simulate = simulate->flag();

  const SourceSettings source = read_source(table);
  const bool live = !(source.osc + source.serial + source.bluetooth + source.profile).empty();
  const auto file = table.find("file");
  const auto midi = table.find("midi");
  if (!live && !midi && !file && !input.simulate) {
    throw table.error(
        "say where its readings come from: add osc, serial, bluetooth, midi, mqtt, profile or file");
  }
  input.kind = midi   ? read_midi_kind(table, *midi)
               : live ? check_source(source)
                      : Kind(table.need("kind", "\"heart_rate\"").choice(kind_names));
  const ChannelChoice choice = live ? plan_source(source).choice : ChannelChoice();
  // A MIDI device says nothing while it rests, and tells when it is pulled.
  input.watch.silence = midi ? longest_duration : choice.timeout;
  if (choice.membership) {
    refuse(table, {{"record"}}, "a recording holds one person, and this input is a group");
    input.group = read_group(table);
  } else {
    refuse(table, {{"group", "combine", "leader"}},
           "this needs a group: an OSC address with {id} in it, or group = \"sender\"");
  }

  if (!file) {
    refuse(table, {{"loop"}}, "only a file can loop");
    if (!live)
      refuse(table, {{"record", "address", "baud", "channel"}}, "this needs osc, serial or bluetooth");
    if (live) from.live = source;
    if (midi) from.midi = midi->text();
    if (const auto record = table.find("record")) from.record = record->path();
    return input;
  }
  from.file = file->path();
  input.simulate = false;
  if (const auto loop = table.find("loop")) input.loop = loop->flag();
  // On the command line, a file stands in for the device: that is how a recorded input is replayed.
  if ((live || midi) && file->from_command_line()) return input;
  refuse(table, transports, "an input has one source: remove this or \"file\"");
  refuse(table, {{"address", "baud", "profile", "channel", "record"}}, "this has no meaning for a file");
  from.file_options = {source.rate, source.columns};
  return input;
}

/// Whether a file, which only the command line may name, stands in for the input's own `source`.
bool read_stand_in(const Entry& table, std::string_view source, InputSettings& input, InputSource& from) {
  const auto file = table.find("file"), loop = table.find("loop");
  if (!file && loop) throw loop->error("only a file can loop");
  if (!file) return false;
  if (!file->from_command_line()) throw file->error("an input has one source: remove this or \"{}\"", source);
  from.file = file->path();
  input.loop = loop && loop->flag();
  return true;
}

InputSettings read_mqtt_input(const Entry& table, InputSource& from) {
  table.allow_only({"kind", "mqtt", "field", "hold", "record", "simulate", "file", "loop", "start", "join"});
  InputSettings input;
  if (const auto kind = table.find("kind")) input.kind = Kind(kind->choice(kind_names));
  if (const auto hold = table.find("hold")) {
    input.watch.hold = read_hold(*hold);
  } else if (input.kind == Kind::value) {
    input.watch.silence = longest_duration;  // a state is published only when it changes
  }
  if (read_stand_in(table, "mqtt", input, from)) return input;
  if (const auto simulate = table.find("simulate")) input.simulate = simulate->flag();
  if (const auto record = table.find("record")) from.record = record->path();

  from.mqtt = read_topic(table, input.kind);
  return input;
}

InputSettings read_joined_input(const Entry& table, InputSource& from) {
  refuse(table, {{"osc", "serial", "bluetooth", "midi", "mqtt", "profile"}},
         "an input has one source: remove this or \"join\"");
  refuse(table, {{"record"}}, "a recording holds one person, and this input is a group");
  table.allow_only({"kind", "join", "hold", "simulate", "combine", "file", "loop", "start"});
  const Entry kind = table.need("kind", "\"accel\"");
  InputSettings input{.kind = Kind(kind.choice(kind_names)), .group = read_group(table)};
  if (!phone_sensor_for(input.kind))
    throw kind.error(
        "a phone gives accel (motion), onset (taps), ppg (its camera), or rr or heart_rate (a strap)");
  if (const auto hold = table.find("hold")) input.watch.hold = read_hold(*hold);
  if (read_stand_in(table, "join", input, from)) return input;
  if (const auto simulate = table.find("simulate")) input.simulate = simulate->flag();
  return input;
}

InputSettings::Source source_of(const InputSource& from) {
  using enum InputSettings::Source;
  if (from.live) return !from.live->bluetooth.empty() ? bluetooth : !from.live->serial.empty() ? serial : osc;
  return from.mqtt ? mqtt : !from.midi.empty() ? midi : !from.file.empty() ? file : host;
}

}  // namespace

Recording InputSource::open_file(Kind kind) const {
  Recording recording = read_input_file(file, kind, file_options);
  if (start > Duration::zero()) start_part_way(recording.samples, kind, start);
  return recording;
}

InputSettings read_input(const Entry& table, InputSource& from) {
  const bool joined = table.is_table() && table.find("join") && table.find("join")->flag();
  InputSettings input = joined                                   ? read_joined_input(table, from)
                        : table.is_table() && table.find("mqtt") ? read_mqtt_input(table, from)
                                                                 : read_device_input(table, from);
  input.source = joined && from.file.empty() ? InputSettings::Source::phones : source_of(from);
  if (const auto start = table.find("start")) {
    if (from.file.empty()) throw start->error("only a file can start part-way");
    from.start = start->duration({0, to_seconds(longest_duration)});
  }
  if (!from.file.empty())
    input.recording = [from, kind = input.kind] { return from.open_file(kind).samples; };
  return input;
}

}  // namespace tarrean
