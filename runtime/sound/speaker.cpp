#include "runtime/sound/speaker.h"

#include <alsa/asoundlib.h>
#include <fmt/format.h>

#include <climits>

#include "runtime/config/names.h"
#include "runtime/midi/jack_watch.h"
#include "runtime/sound/fluid_library.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// In tendings, so that a time in which we were suspended does not count.
constexpr int longest_silence = 4, longest_start = 12, between_searches = 3;
constexpr int period_frames = 256;
constexpr int periods = 4;

void ignore_alsa_error(const char*, int, const char*, int, const char*, ...) {}

/// A search that finds nothing is no news, and must not start a server.
void quieten_libraries() {
  snd_lib_error_set_handler(ignore_alsa_error);
  setenv("JACK_NO_START_SERVER", "1", 0);
}

std::string hint_text(const void* hint, const char* key) {
  const std::unique_ptr<char, void (*)(void*)> text(snd_device_name_get_hint(hint, key), std::free);
  return text ? text.get() : "";
}

}  // namespace

Speaker::Speaker(SoundSettings settings, const std::vector<std::string>& styles)
    : RoutedOutput(settings.routing),
      settings_(std::move(settings)),
      synthesiser_(settings_),
      driver_(nullptr, fluid().delete_fluid_audio_driver) {
  for (const std::string& style : styles) synthesiser_.prepare(*shared_style(style));
  quieten_libraries();
  fluid_settings_t* audio = synthesiser_.fluid_settings();
  fluid().fluid_settings_setint(audio, "audio.period-size", period_frames);
  fluid().fluid_settings_setint(audio, "audio.periods", periods);
  fluid().fluid_settings_setstr(audio, "audio.jack.id", "Tarrean sound");
  fluid().fluid_settings_setint(audio, "audio.jack.autoconnect", 1);
  if (!settings_.device.empty()) {
    fluid().fluid_settings_setstr(audio, "audio.pulseaudio.device", settings_.device.c_str());
    fluid().fluid_settings_setstr(audio, "audio.alsa.device", settings_.device.c_str());
  }
  open();
}

void Speaker::open() {
  using enum AudioSystem;
  tendings_left_ = between_searches;
  for (const AudioSystem system : {pulseaudio, jack, alsa}) {
    const bool may_have_device = system != jack || settings_.device.empty();
    const bool wanted = settings_.system == automatic ? may_have_device : settings_.system == system;
    if (wanted && open(system)) return;
  }
  set_state(settings_.device.empty()
                ? "no sound device; plug one in, or press Listen on the dashboard"
                : fmt::format("no sound device {:?}; `tarrean devices` lists them", settings_.device),
            true);
}

bool Speaker::open(AudioSystem system) {
  if (system == AudioSystem::jack && !(jack_ = JackWatch::of_running_server())) return false;
  const std::string name(audio_system_names[int(system)]);
  fluid().fluid_settings_setstr(synthesiser_.fluid_settings(), "audio.driver", name.c_str());
  const auto pull = [](void* self, int frames, int, float**, int, float** sides) {
    Speaker& speaker = *static_cast<Speaker*>(self);
    speaker.synthesiser_.render(sides[0], sides[1], frames);
    speaker.pulled_ = true;
    return int(FLUID_OK);
  };
  driver_.reset(fluid().new_fluid_audio_driver2(synthesiser_.fluid_settings(), pull, this));
  if (!driver_) {
    jack_.reset();
    return false;
  }
  set_state(
      fmt::format("sounding through {}{}{}", name, settings_.device.empty() ? "" : " on ", settings_.device));
  pulled_ = false;
  tendings_left_ = longest_start;
  return true;
}

void Speaker::close() {
  // Said first, as a frozen server may never let go.
  set_state("the sound device has stopped; is it plugged in?", true);
  for (int channel = 0; channel < MidiMessage::channels; ++channel) {
    synthesiser_.play(MidiMessage::make(MidiMessage::controller, channel, MidiMessage::all_sound_off));
  }
  driver_.reset();
  jack_.reset();
  tendings_left_ = 1;
}

void Speaker::send(const MidiMessage& message) {
  if (driver_ || message.type() != MidiMessage::note_on) synthesiser_.play(message);
}

void Speaker::play(const Event& event) {
  RoutedOutput::play(event);
  // The last notes are let go, not cut off with a click.
  if (!std::holds_alternative<End>(event.what)) return;
  if (driver_) std::this_thread::sleep_for(400ms);
  driver_.reset();
  jack_.reset();
  tendings_left_ = INT_MAX;
}

void Speaker::tend() {
  if (jack_ && jack_->shut_down()) return close();
  if (driver_ && pulled_.exchange(false)) {
    tendings_left_ = longest_silence;
  } else if (--tendings_left_ == 0) {
    driver_ ? close() : open();
  }
}

DeviceListing list_sound_devices() {
  quieten_libraries();
  DeviceListing listing;
  void** hints = nullptr;
  if (snd_device_name_hint(-1, "pcm", &hints) != 0) return listing;
  for (void** hint = hints; *hint; ++hint) {
    const std::string name = hint_text(*hint, "NAME");
    // One line for each socket of each card; "plughw" converts to whatever format the card takes.
    if (!name.starts_with("plughw:") || hint_text(*hint, "IOID") == "Input") continue;
    const std::string description = hint_text(*hint, "DESC");
    listing.devices.push_back(
        {description.substr(0, description.find('\n')), fmt::format("device = {:?}", name)});
  }
  snd_device_name_free_hint(hints);
  return listing;
}

}  // namespace tarrean
