#include "runtime/outputs/sound/sound_output.h"

#include "base/toml_entry.h"
#include "runtime/core/sound_needs.h"
#include "runtime/outputs/sound/speaker.h"

namespace tarrean {

std::filesystem::path usual_soundfont() {
  std::error_code unreadable;
  for (const char* file :
       {"/usr/share/sounds/sf3/MuseScore_General.sf3", "/usr/share/sounds/sf3/FluidR3Mono_GM.sf3"}) {
    if (std::filesystem::exists(file, unreadable)) return file;
  }
  return {};
}

std::optional<OutputSettings> read_sound_output(const Entry& table, std::span<const VoiceSettings> voices) {
  if (const auto midi = table.find("midi"))
    throw midi->error("a MIDI port and the synthesiser each need an [output.NAME] table of their own");
  table.allow_only(
      {"synth", "soundfont", "system", "device", "reverb", "ceiling", "parts", "mute", "latency"});
  SoundSettings sound{.name = table.key(), .routing = read_routing(table, voices)};
  if (const auto soundfont = table.find("soundfont"))
    sound.soundfont = soundfont->written() == "false" ? "" : soundfont->path();
  if (const auto system = table.find("system"))
    sound.system = AudioSystem(system->choice(audio_system_names));
  if (const auto device = table.find("device")) {
    if (sound.system == AudioSystem::jack) throw device->error("a JACK server chooses its own device");
    sound.device = device->text();
  }
  if (const auto reverb = table.find("reverb")) sound.reverb = reverb->number({0, 1});
  if (const auto ceiling = table.find("ceiling")) sound.ceiling = ceiling->number({-60, 0});
  if (!table.need("synth", "true").flag()) return std::nullopt;
  const auto open = [sound](const OutputContext& context) {
    const auto speaker = std::make_shared<Speaker>(sound, speaker_count(context.performance),
                                                   named_instruments(context.performance));
    if (context.starting) speaker->load();
    return speaker;
  };
  const auto describe = [sound] {
    if (sound.soundfont.empty())
      return fmt::format("sound from our own instruments, ceiling {} dB", sound.ceiling);
    Soundfont(sound.soundfont, usual_sound_rate, true).open();
    return fmt::format("sound from our own instruments and {}, ceiling {} dB",
                       sound.soundfont.filename().string(), sound.ceiling);
  };
  return OutputSettings{.routing = sound.routing, .open = open, .describe = describe, .own = sound};
}

SoundSettings sound_of(const std::vector<OutputSettings>& outputs) {
  for (const OutputSettings& output : outputs) {
    if (const auto* sound = output.as<SoundSettings>()) return *sound;
  }
  return {};
}

std::bitset<MidiMessage::channels> heard_channels(const std::vector<OutputSettings>& outputs) {
  std::bitset<MidiMessage::channels> heard;
  bool any = false;
  for (const OutputSettings& output : outputs) {
    if (!output.as<SoundSettings>()) continue;
    any = true;
    for (int channel = 0; channel < MidiMessage::channels; ++channel) {
      if (output.routing.destination(channel)) heard.set(channel);
    }
  }
  return any ? heard : heard.set();
}

}  // namespace tarrean
