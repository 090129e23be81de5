#include "runtime/browser/host/sound_packet.h"

#include <cstring>

#include "runtime/browser/host/page_files.h"
#include "runtime/synth/catalogue.h"

namespace tarrean {
namespace {

/// The name and the text follow it.
struct PackedEvent {
  Event event;
  std::size_t name_size = 0, text_size = 0;
};
static_assert(std::is_trivially_copyable_v<PackedEvent>);

}  // namespace

void pack_sound(const Event& event, std::string& packet) {
  if (!concerns_sound(event)) return;
  std::string_view name, text;
  if (const synth::Instrument* chosen = event.instrument) {
    name = (chosen->stand_in ? chosen->stand_in : chosen)->name;
    if (synth::is_instrument_file(name)) text = page_files::text(name);
  }
  const PackedEvent packed{event, name.size(), text.size()};
  packet.append(reinterpret_cast<const char*>(&packed), sizeof packed).append(name).append(text);
}

void play_packet(std::string_view packet, HostedSound& sound) {
  const auto take = [&](std::size_t size) {
    return std::exchange(packet, packet.substr(size)).substr(0, size);
  };
  while (!packet.empty()) {
    PackedEvent packed;
    std::memcpy(&packed, take(sizeof packed).data(), sizeof packed);
    const std::string_view name = take(packed.name_size), text = take(packed.text_size);
    if (synth::is_instrument_file(name)) synth::add_instrument(std::string(name), text);
    packed.event.instrument = name.empty() ? nullptr : &synth::instrument_named(name);
    sound.play(packed.event);
  }
}

}  // namespace tarrean
