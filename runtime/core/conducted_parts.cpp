#include "runtime/core/conducted_parts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/synth/catalogue.h"

namespace tarrean {
namespace {

constexpr int expression_controller = 11, brightness_controller = 74;
constexpr Range swell_levels{36, 127};  // of the expression controller, from breathed out to in
constexpr std::size_t most_instrument_names = 256;

/// Where a group's members sit about their voice's pan: the first two apart, and the rest between and beyond.
constexpr double seat_pans[]{-0.45, 0.45, 0, -0.8, 0.8, -0.22, 0.22, -0.62, 0.62, -1, 1, 0.1};

double pan_level(double pan) { return 64 + 63 * std::clamp(pan, -1.0, 1.0); }

}  // namespace

/// What the controls of one part or voice come to, before rounding.
struct ConductedParts::Mix {
  std::vector<std::pair<int, double>> controllers;  // of two for one controller, the later counts
  std::optional<double> pan;
  const synth::Instrument* instrument = nullptr;
  bool silent = false;

  void write(ChannelLevels& channel) const {
    const Controllers before = std::exchange(channel.controllers, no_controllers());
    const auto set = [&](int number, double exact) {
      quantise(exact, channel.controllers[number] = before[number]);
    };
    if (pan) set(MidiMessage::pan, pan_level(*pan));
    for (const auto& [number, exact] : controllers) set(number, exact);
    channel.instrument = instrument;
  }
};

ConductedParts::ConductedParts(const std::vector<VoiceSettings>& voices)
    : settings_(voices), voices_(voices.begin(), voices.end()) {}

void ConductedParts::take_over(const ConductedParts& old, std::span<const std::optional<std::size_t>> was) {
  muted_ = old.muted_;
  voices_muted_ = old.voices_muted_;
  for (Voice& voice : voices_) {
    for (const Voice& before : old.voices_) {
      if (before.settings().name == voice.settings().name &&
          was[voice.settings().input] == before.settings().input)
        voice.take_over(before);
    }
  }
}

void ConductedParts::hear(std::size_t input, std::uint64_t member, Instant now,
                          std::span<const Reading> readings) {
  for (Voice& voice : voices_) {
    if (voice.settings().input == input) voice.hear(member, now, readings);
  }
}

const synth::Instrument* ConductedParts::instrument_named(const std::string& name) {
  if (name.empty()) return nullptr;
  if (instruments_.size() > most_instrument_names) instruments_.clear();
  const synth::Instrument*& known = instruments_[name];
  return known ? known : known = &synth::instrument_named(name);
}

ConductedParts::Mix ConductedParts::mix_of(std::string_view name, std::span<const ControlState> controls,
                                           const Levels& levels, double most_volume) {
  Mix mix;
  double volume = levels.controllers[MidiMessage::volume], level = 1;
  for (const ControlState& state : controls) {
    if (state.target.part != name) continue;
    const Control control = state.target.control;
    const int number = control == Control::brightness ? brightness_controller : state.target.controller;
    if (control == Control::instrument) mix.instrument = instrument_named(state.name());
    if (control == Control::level) level = state.number();
    if (control == Control::pan && state.is_set) mix.pan = state.number();
    if (control != Control::brightness && control != Control::cc) continue;
    if (number == MidiMessage::volume) {
      if (state.is_set) volume = std::min(state.number(), 127 * most_volume);
    } else if (state.is_set) {
      mix.controllers.emplace_back(number, control == Control::cc ? state.number() : 127 * state.number());
    }
  }
  mix.silent = 127 * level < 0.5;
  mix.controllers.emplace_back(MidiMessage::volume, volume * level);
  return mix;
}

void ConductedParts::update(Instant now, std::span<const ControlState> controls, const SignalLevels& inputs,
                            double most_volume, Levels& levels) {
  levels.muted = muted_;
  const bool is_plain = voices_.empty() && std::ranges::all_of(controls, [](const ControlState& state) {
                          return state.target.part.empty();
                        });
  if (std::exchange(was_plain_, is_plain) && is_plain) return;

  std::bitset<MidiMessage::channels> led;
  for (int part = 0; part < part_count && !is_plain; ++part) {
    const Mix mix = mix_of(part_names[part], controls, levels, most_volume);
    mix.write(levels.channels[midi_channel(Part(part))]);
    led.set(midi_channel(Part(part)));
    if (mix.silent) levels.muted.set(part);
  }
  has_scale_ = !controls[int(Control::scale)].name().empty();
  int chord_notes = 0;
  for (std::size_t index = 0; index < voices_.size(); ++index) {
    const VoiceSettings& voice = settings_[index];
    voices_[index].dismiss([&](std::uint64_t member) { return !inputs.is_present(voice.input, member); });
    update_voice(index, chord_notes, now, mix_of(voice.name, controls, levels, most_volume), levels);
    if (voice.pitch == VoicePitch::chord && voice.signal != Signal::breath)
      chord_notes += int(voice.channels.size());
    for (const int channel : voice.channels) led.set(channel);
  }
  for (int channel = 0; channel < MidiMessage::channels; ++channel) {
    if (!led[channel]) levels.channels[channel] = {};
  }
}

/// Voices that take a note of the chord each take the next one up, so that two hearts can be told apart.
void ConductedParts::update_voice(std::size_t index, int first_chord_note, Instant now, Mix mix,
                                  Levels& levels) {
  constexpr int most_chord_notes = 6;  // two octaves of a triad
  Voice& voice = voices_[index];
  const VoiceSettings& settings = settings_[index];
  const bool is_breath = settings.signal == Signal::breath, is_alone = settings.channels.size() == 1;
  const double pan = mix.pan.value_or(0);
  if (!mix.instrument) mix.instrument = instrument_named(settings.usual_instrument);
  if (is_breath) mix.controllers.emplace(mix.controllers.begin(), expression_controller, 0);
  for (std::size_t seat = 0; seat < settings.channels.size(); ++seat) {
    ChannelLevels& channel = levels.channels[settings.channels[seat]];
    mix.pan = is_alone ? pan : pan + seat_pans[seat % std::size(seat_pans)] * (1 - std::abs(pan));
    if (is_breath) mix.controllers.front().second = swell_levels.at(voice.swell(seat).value_or(0));
    mix.write(channel);
    channel.voice = VoiceLevels{
        .pitch = settings.pitch,
        .near = std::uint8_t(settings.note),
        .chord_note = std::uint8_t(((is_breath ? 0 : first_chord_note) + seat) % most_chord_notes),
        .holds = is_breath,
        .whole_chord = is_breath && is_alone && settings.pitch == VoicePitch::chord,
        .keeps_scale = has_scale_ && !mix.instrument->kit,
        .sounds = voice.is_taken(seat) && !mix.silent && !voices_muted_[settings.channels[seat]],
        .note = voice.note(seat, now)};
  }
}

}  // namespace tarrean
