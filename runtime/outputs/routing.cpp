#include "runtime/outputs/routing.h"

#include <bitset>

#include "base/toml_entry.h"
#include "runtime/core/levels.h"
#include "runtime/core/names.h"

namespace tarrean {
namespace {

constexpr double longest_latency = 0.15;  // seconds

using OwnChannels = std::bitset<MidiMessage::channels>;

/// The names of the parts, "voices" for all voices, and then the name of each.
class RoutedNames {
 public:
  explicit RoutedNames(std::span<const VoiceSettings> voices) : voices_(voices) {
    names.emplace_back("voices");
    for (const VoiceSettings& voice : voices) names.emplace_back(voice.name);
  }

  OwnChannels channels_named(std::string_view name) const {
    OwnChannels own;
    for (const int channel : channels_of(name, voices_)) own.set(channel);
    for (int channel = 0; name == "voices" && channel < MidiMessage::channels; ++channel)
      own[channel] = !part_on(channel);
    return own;
  }

  /// A list of names; true for all, and false for none.
  OwnChannels read(const Entry& entry) const {
    OwnChannels own;
    if (!entry.is_list() && !entry.is_text()) return entry.flag() ? own.set() : own;
    for (const Entry& name : entry.items()) own |= channels_named(names[name.choice(names)]);
    return own;
  }

  std::vector<std::string_view> names{part_names.begin(), part_names.end()};

 private:
  std::span<const VoiceSettings> voices_;
};

}  // namespace

Routing read_routing(const Entry& table, std::span<const VoiceSettings> voices) {
  const RoutedNames routed(voices);
  Routing routing;
  const auto send = [&](OwnChannels own, std::optional<std::uint8_t> to) {
    for (int channel = 0; channel < MidiMessage::channels; ++channel) {
      if (own[channel]) routing.channels[channel] = to;
    }
  };
  if (const auto channels = table.find("channels")) {
    if (channels->is_table()) channels->allow_only(routed.names);
    for (const std::string_view name : routed.names) {
      const auto channel = channels->is_table() ? channels->find(name) : channels;
      if (channel) send(routed.channels_named(name), channel->whole_number({1, 16}) - 1);
    }
  }
  if (const auto parts = table.find("parts")) send(~routed.read(*parts), std::nullopt);
  if (const auto mute = table.find("mute")) send(routed.read(*mute), std::nullopt);
  if (const auto latency = table.find("latency")) routing.latency = latency->duration({0, longest_latency});
  if (const auto programs = table.find("programs")) routing.programs = programs->flag();
  if (const auto clock = table.find("clock")) routing.clock = clock->flag();
  return routing;
}

}  // namespace tarrean
