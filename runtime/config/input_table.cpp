#include "base/text.h"
#include "runtime/config/duration.h"
#include "runtime/config/tables.h"

namespace tarrean {
namespace {

constexpr std::array<std::string_view, 3> transports{"osc", "serial", "bluetooth"};

SourceSettings read_source(const Entry& table) {
  SourceSettings source{.name = table.key(), .origin = table.origin(), .folder = table.folder()};
  const auto text = [&](std::string_view key) { return table.find(key) ? table.find(key)->text() : ""; };
  source.osc = text("osc");
  source.address = text("address");
  source.serial = text("serial");
  source.bluetooth = text("bluetooth");
  source.profile = text("profile");
  source.channel = text("channel");
  if (const auto kind = table.find("kind")) source.kind = Kind(kind->choice(kind_names));
  if (const auto baud = table.find("baud")) source.baud = int(baud->whole_number({50, 4'000'000}));
  if (const auto rate = table.find("rate")) source.rate = rate->number({0.001, 100'000});
  if (const auto columns = table.find("columns")) {
    for (const Entry& column : columns->items()) source.columns.push_back(column.text());
  }
  return source;
}

Duration read_hold(const Entry& entry) {
  if (entry.is_text() && lower_case(entry.text()) == "forever") return longest_duration;
  return entry.duration({0.1, to_seconds(longest_duration)});
}

void refuse(const Entry& table, std::span<const std::string_view> keys, std::string_view reason) {
  for (const std::string_view key : keys) {
    if (const auto entry = table.find(key)) throw entry->error("{}", reason);
  }
}

}  // namespace

InputConfig read_input(const Entry& table) {
  if (!table.is_table()) throw table.error("an input needs a name: begin it with [input.NAME]");
  table.allow_only({"kind", "osc", "address", "serial", "baud", "bluetooth", "profile", "channel", "columns",
                    "rate", "file", "loop", "hold", "record", "simulate"});
  InputConfig input{.name = table.key(), .origin = table.origin()};
  if (const auto hold = table.find("hold")) input.hold = read_hold(*hold);
  if (const auto simulate = table.find("simulate")) input.simulate = simulate->flag();

  const SourceSettings source = read_source(table);
  const bool live = !(source.osc + source.serial + source.bluetooth + source.profile).empty();
  const auto file = table.find("file");
  if (!live && !file && !input.simulate) {
    throw table.error("say where its readings come from: add osc, serial, bluetooth, profile or file");
  }
  input.kind = live ? check_source(source) : Kind(table.need("kind", "\"heart_rate\"").choice(kind_names));

  if (!file) {
    refuse(table, {{"loop"}}, "only a file can loop");
    if (!live)
      refuse(table, {{"record", "address", "baud", "channel"}}, "this needs osc, serial or bluetooth");
    if (live) input.live = source;
    if (const auto record = table.find("record")) input.record = record->path();
    return input;
  }
  input.file = file->path();
  input.simulate = false;
  if (const auto loop = table.find("loop")) input.loop = loop->flag();
  // On the command line, a file stands in for the device: that is how a recorded input is replayed.
  if (live && file->from_command_line()) return input;
  refuse(table, transports, "an input has one source: remove this or \"file\"");
  refuse(table, {{"address", "baud", "profile", "channel", "record"}}, "this has no meaning for a file");
  input.file_options = {source.rate, source.columns};
  return input;
}

}  // namespace tarrean
