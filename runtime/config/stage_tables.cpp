#include "runtime/config/tables.h"

namespace tarrean {
namespace {

constexpr std::size_t longest_client_name = 48;  // JACK takes 63 bytes, and may add a number

}  // namespace

MidiOutputConfig read_midi_output(const Entry& table) {
  table.allow_only({"midi", "connect", "system", "fallback", "synth"});
  const Entry client = table.need("midi", "\"Tarrean\", or else synth = true");
  MidiOutputConfig output{.name = table.key(), .client = client.text()};
  if (output.client.empty() || output.client.size() > longest_client_name ||
      output.client.find(':') != std::string::npos) {
    throw client.error(
        "this names our own port, in 1 to {} bytes and with no colon; another's port goes in \"connect\"",
        longest_client_name);
  }
  if (const auto connect = table.find("connect")) output.connect = connect->text();
  if (const auto system = table.find("system")) output.system = MidiSystem(system->choice(midi_system_names));
  if (const auto fallback = table.find("fallback")) output.fallback = fallback->text();
  return output;
}

void read_stage_tables(const Entry& /*root*/, Config& /*config*/) {}

}  // namespace tarrean
