#include "runtime/daemon/output_kinds.h"

#include <algorithm>

#include "base/toml_entry.h"
#include "runtime/outputs/midi/midi_output.h"
#include "runtime/outputs/midi/port_settings.h"
#include "runtime/outputs/osc/osc_output.h"
#include "runtime/outputs/sound/sound_output.h"
#include "runtime/outputs/takes/take_output.h"

namespace tarrean {
namespace {

constexpr std::size_t most_outputs = 16;

struct OutputKind {
  std::string_view key;
  /// Empty: it is switched off.
  std::optional<OutputSettings> (*read)(const Entry& table, std::span<const VoiceSettings> voices);
};

/// A table is of the first kind whose key it has, or else of the last.
constexpr OutputKind output_kinds[]{
    {"osc", read_osc_output},
    {"record", read_take_output},
    {"synth", read_sound_output},
    {"midi", read_midi_output},
};

}  // namespace

std::vector<OutputSettings> read_outputs(const Entry& root, std::span<const VoiceSettings> voices) {
  std::vector<OutputSettings> outputs;
  const auto tables = root.find("output");
  if (!tables) return outputs;
  for (const Entry& table : at_most(most_outputs, tables->members())) {
    if (!table.is_table()) throw table.error("an output needs a name: begin it with [output.NAME]");
    const OutputKind* kind = std::find_if(output_kinds, std::end(output_kinds) - 1,
                                          [&](const OutputKind& one) { return table.find(one.key); });
    std::optional<OutputSettings> output = kind->read(table, voices);
    if (!output) continue;
    check_system(table);
    output->name = table.key();
    std::map<std::string, std::string> keys;
    for (const Entry& entry : table.members()) {
      if (std::ranges::count(routing_keys, entry.key()) == 0) keys[entry.key()] = entry.written();
    }
    for (const auto& [key, value] : keys) output->device += key + "=" + value + "\n";
    outputs.push_back(std::move(*output));
  }
  return outputs;
}

}  // namespace tarrean
