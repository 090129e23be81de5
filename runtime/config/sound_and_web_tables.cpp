#include "runtime/config/routing_keys.h"
#include "runtime/config/tables.h"

namespace tarrean {

std::optional<SoundSettings> read_sound(const Entry& table) {
  table.allow_only(
      {"synth", "soundfont", "system", "device", "reverb", "ceiling", "parts", "mute", "latency"});
  SoundSettings sound{.name = table.key(), .routing = read_routing(table)};
  if (const auto soundfont = table.find("soundfont")) sound.soundfont = soundfont->path();
  if (const auto system = table.find("system"))
    sound.system = AudioSystem(system->choice(audio_system_names));
  if (const auto device = table.find("device")) {
    if (sound.system == AudioSystem::jack) throw device->error("a JACK server chooses its own device");
    sound.device = device->text();
  }
  if (const auto reverb = table.find("reverb")) sound.reverb = reverb->number({0, 1});
  if (const auto ceiling = table.find("ceiling")) sound.ceiling = ceiling->number({-60, 0});
  return table.need("synth", "true").flag() ? std::optional(sound) : std::nullopt;
}

WebSettings read_web(const Entry& table) {
  table.allow_only({"listen", "hosts", "token_file"});
  WebSettings web;
  if (const auto listen = table.find("listen")) web.listen = listen->parsed(parse_endpoint);
  if (const auto hosts = table.find("hosts")) {
    for (const Entry& host : hosts->items()) web.hosts.push_back(host.text());
  }
  if (const auto file = table.find("token_file")) web.token_file = file->path();
  return web;
}

}  // namespace tarrean
