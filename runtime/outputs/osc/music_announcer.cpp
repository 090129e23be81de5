#include "runtime/outputs/osc/music_announcer.h"

#include <fmt/core.h>

namespace tarrean {

std::string MusicAnnouncer::timed(std::string_view name, std::vector<OscValue> values,
                                  Clock::Point time) const {
  values.emplace_back(std::max(0.0, to_seconds(time - std::chrono::steady_clock::now())));
  return line_.message(name, values);
}

std::string MusicAnnouncer::setting(const MidiMessage& message, Clock::Point time) const {
  if (message.type() == MidiMessage::program)
    return timed("program", {message.channel() + 1, message.number()}, time);
  return timed("controller", {message.channel() + 1, message.number(), message.value()}, time);
}

void MusicAnnouncer::send(Topic topic, std::string_view name, std::vector<OscValue> values,
                          Clock::Point time) {
  if (topics_[int(topic)]) failure_ = line_.send_for(time, {{timed(name, std::move(values), time)}});
}

void MusicAnnouncer::announce(const Event& event, Clock::Point origin) {
  const Clock::Point time = origin + event.time;
  if (const auto* message = std::get_if<MidiMessage>(&event.what)) {
    announce_midi(*message, event.length, time);
  } else if (const auto* beat = std::get_if<ComingBeat>(&event.what)) {
    send(Topic::beats, "beat", {beat->bar, beat->beat, beat->beats, beat->tempo.bpm()}, origin + beat->time);
  } else if (const auto* bar = std::get_if<BarStart>(&event.what)) {
    announce_bar(*bar, time);
  } else if (const auto* chord = std::get_if<ChordName>(&event.what)) {
    send(Topic::chords, "chord", {std::string(chord->text())}, time);
  } else if (std::holds_alternative<End>(event.what)) {
    send(Topic::notes, "silence", {}, time);
  }
}

void MusicAnnouncer::announce_midi(const MidiMessage& message, Duration length, Clock::Point time) {
  if (message.type() == MidiMessage::note_on) {
    send(Topic::notes, "note", {message.channel() + 1, message.number(), message.value(), to_seconds(length)},
         time);
  } else if (message == MidiMessage::make(MidiMessage::controller, 0, MidiMessage::all_sound_off, 0)) {
    send(Topic::notes, "silence", {}, time);
  } else if (settings_.note(message) && topics_[int(Topic::notes)]) {
    failure_ = line_.send_for(time, {{setting(message, time)}});
  }
}

void MusicAnnouncer::announce_bar(const BarStart& bar, Clock::Point time) {
  constexpr std::size_t most_in_a_bundle = 10;  // which then fits one Ethernet frame
  send(Topic::chords, "bar", {bar.number, metre_text(bar.metre), key_name(bar.key)}, time);
  if (!topics_[int(Topic::notes)]) return;
  std::vector<std::string> messages;
  settings_.for_each([&](const MidiMessage& message) { messages.push_back(setting(message, time)); });
  for (std::size_t first = 0; first < messages.size(); first += most_in_a_bundle) {
    line_.send_for(time,
                   std::span(messages).subspan(first, std::min(most_in_a_bundle, messages.size() - first)));
  }
}

}  // namespace tarrean
