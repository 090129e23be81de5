#include "runtime/outputs/routed_output.h"

#include "runtime/core/levels.h"

namespace tarrean {

void RoutedOutput::play(const Event& event) {
  take_routing();
  const auto* message = std::get_if<MidiMessage>(&event.what);
  if (!message) return;
  if (message->type() == MidiMessage::controller && message->number() >= controller_count) {
    // A held pedal would keep the notes.
    if (message->number() == MidiMessage::all_notes_off)
      send(MidiMessage::make(MidiMessage::controller, message->channel(), MidiMessage::sustain, 0));
    return send(*message);
  }
  settings_.note(*message);
  route(*message);
}

void RoutedOutput::route(const MidiMessage& message) {
  const int own = message.channel();
  // A panic lifts the pedals of all 16 channels, whether they have a voice or not.
  if (!message.is_pedal() || message.value() > 0) spoken_.set(own);
  if (!routing_.destination(own) || !(spoken_[own] || part_on(own))) return;
  const int channel = *routing_.destination(own), number = message.number();
  if (message.type() == MidiMessage::note_off) return end_note(own, number);
  if (message.type() == MidiMessage::note_on) {
    if (sounds(channel, number)) send(MidiMessage::make(MidiMessage::note_off, channel, number, 64));
    sounding_.note(message);
  } else if (own != first_on(channel) || (message.type() == MidiMessage::program && !routing_.programs)) {
    return;
  }
  send(MidiMessage::make(message.type(), channel, number, message.value()));
}

void RoutedOutput::end_note(int own, int pitch) {
  const bool sounded = sounding_.note(MidiMessage::make(MidiMessage::note_off, own, pitch));
  // An end that comes early takes back a note that is still kept for later.
  if (!sounded && !takes_timestamps()) return;
  const int channel = *routing_.destination(own);
  if (!sounds(channel, pitch)) send(MidiMessage::make(MidiMessage::note_off, channel, pitch, 64));
}

void RoutedOutput::take_routing() {
  const Routing& wanted = wanted_.read();
  if (wanted == routing_) return;
  for (int own = 0; own < MidiMessage::channels; ++own) {
    const std::optional<int> channel = routing_.destination(own);
    if (!channel || channel == wanted.destination(own) || !(spoken_[own] || part_on(own))) continue;
    for (int pitch = 0; pitch < 128; ++pitch) {
      if (sounding_.sounds(own, pitch)) end_note(own, pitch);
    }
    for (const int pedal : {MidiMessage::sustain, MidiMessage::sostenuto})
      send(MidiMessage::make(MidiMessage::controller, *channel, pedal, 0));
  }
  routing_ = wanted;
  send_settings();
}

void RoutedOutput::send_settings() {
  settings_.for_each([this](const MidiMessage& message) { route(message); });
}

std::optional<int> RoutedOutput::first_on(int channel) const {
  for (int part = 0; part < part_count; ++part) {
    if (routing_.destination(midi_channel(Part(part))) == channel) return midi_channel(Part(part));
  }
  for (int own = 0; own < MidiMessage::channels; ++own) {
    if (spoken_[own] && routing_.destination(own) == channel) return own;
  }
  return std::nullopt;
}

bool RoutedOutput::sounds(int channel, int pitch) const {
  for (int own = 0; own < MidiMessage::channels; ++own) {
    if (sounding_.sounds(own, pitch) && routing_.destination(own) == channel) return true;
  }
  return false;
}

}  // namespace tarrean
