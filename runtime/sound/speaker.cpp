#include "runtime/sound/speaker.h"

#include <alsa/asoundlib.h>
#include <fluidsynth.h>
#include <fmt/format.h>
#include <jack/jack.h>

#include "runtime/config/names.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr Duration checking_period = 3s;
constexpr int period_frames = 256;
constexpr int periods = 4;

void ignore_alsa_error(const char*, int, const char*, int, const char*, ...) {}

/// A search that finds nothing is no news, and must not start a server.
void quieten_libraries() {
  snd_lib_error_set_handler(ignore_alsa_error);
  jack_set_error_function([](const char*) {});
  jack_set_info_function([](const char*) {});
  setenv("JACK_NO_START_SERVER", "1", 0);
}

std::string hint_text(const void* hint, const char* key) {
  const std::unique_ptr<char, void (*)(void*)> text(snd_device_name_get_hint(hint, key), std::free);
  return text ? text.get() : "";
}

}  // namespace

Speaker::Speaker(SoundSettings settings, const std::vector<std::string>& styles)
    : settings_(std::move(settings)), synthesiser_(settings_), driver_(nullptr, delete_fluid_audio_driver) {
  for (const std::string& style : styles) synthesiser_.prepare(*shared_style(style));
  quieten_libraries();
  fluid_settings_t* fluid = synthesiser_.fluid_settings();
  fluid_settings_setint(fluid, "audio.period-size", period_frames);
  fluid_settings_setint(fluid, "audio.periods", periods);
  fluid_settings_setstr(fluid, "audio.jack.id", "Tarrean sound");
  fluid_settings_setint(fluid, "audio.jack.autoconnect", 1);
  if (!settings_.device.empty()) {
    fluid_settings_setstr(fluid, "audio.pulseaudio.device", settings_.device.c_str());
    fluid_settings_setstr(fluid, "audio.alsa.device", settings_.device.c_str());
  }
  open();
}

void Speaker::open() {
  using enum AudioSystem;
  next_check_ = std::chrono::steady_clock::now() + checking_period;
  for (const AudioSystem system : {pulseaudio, jack, alsa}) {
    const bool may_have_device = system != jack || settings_.device.empty();
    const bool wanted = settings_.system == automatic ? may_have_device : settings_.system == system;
    if (wanted && open(system)) return;
  }
  set_state(settings_.device.empty()
                ? "no sound device; plug one in, or press Listen on the dashboard"
                : fmt::format("no sound device {:?}; `tarrean devices` lists them", settings_.device));
}

bool Speaker::open(AudioSystem system) {
  const std::string name(audio_system_names[int(system)]);
  fluid_settings_setstr(synthesiser_.fluid_settings(), "audio.driver", name.c_str());
  const auto pull = [](void* self, int frames, int, float**, int, float** sides) {
    Speaker& speaker = *static_cast<Speaker*>(self);
    speaker.synthesiser_.render(sides[0], sides[1], frames);
    speaker.pulled_ = true;
    return int(FLUID_OK);
  };
  driver_.reset(new_fluid_audio_driver2(synthesiser_.fluid_settings(), pull, this));
  if (driver_)
    set_state(fmt::format("sounding through {}{}{}", name, settings_.device.empty() ? "" : " on ",
                          settings_.device));
  return driver_ != nullptr;
}

void Speaker::close() {
  // Said first, as a frozen server may never let go.
  set_state("the sound device has stopped; is it plugged in?");
  for (int channel = 0; channel < MidiMessage::channels; ++channel) {
    synthesiser_.play(MidiMessage::make(MidiMessage::controller, channel, MidiMessage::all_sound_off));
  }
  driver_.reset();
}

void Speaker::play(const Event& event) {
  const auto* message = std::get_if<MidiMessage>(&event.what);
  if (message && (driver_ || message->type() != MidiMessage::note_on)) synthesiser_.play(*message);
  // The last notes are let go, not cut off with a click.
  if (driver_ && std::holds_alternative<End>(event.what)) {
    std::this_thread::sleep_for(400ms);
    driver_.reset();
  }
}

void Speaker::tend() {
  if (std::chrono::steady_clock::now() < next_check_) return;
  next_check_ = std::chrono::steady_clock::now() + checking_period;
  if (!driver_) {
    open();
  } else if (!pulled_.exchange(false)) {
    close();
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
