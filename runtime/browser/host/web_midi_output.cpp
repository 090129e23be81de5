#include "runtime/browser/host/web_midi_output.h"

#include "runtime/outputs/midi/song_position.h"

namespace tarrean {

void WebMidiOutput::play(const Event& event) {
  stamp_ = event.time;
  RoutedOutput::play(event);
  if (!routing().clock || std::holds_alternative<End>(event.what)) {
    stop_clock();
  } else if (const auto* clock = std::get_if<MidiClock>(&event.what)) {
    send_clock(*clock);
  }
}

void WebMidiOutput::greet(Instant now) {
  stamp_ = now;
  stop_clock();
  send_settings();
}

void WebMidiOutput::send_clock(const MidiClock& clock) {
  const auto [sixteenths, rest] = std::div(clock.count, grid_step.count / MidiClock::spacing.count);
  if (!clock.running) {
    stop_clock();
  } else if (rest == 0 && !std::exchange(clock_runs_, true)) {
    stamp_ -= time_to_get_ready;
    for (const MidiMessage& message : messages_to_run_from(long(sixteenths))) send(message);
    stamp_ += time_to_get_ready;
  }
  send({{MidiMessage::clock}});
}

void WebMidiOutput::stop_clock() {
  if (std::exchange(clock_runs_, false)) send({{MidiMessage::stop}});
}

void WebMidiOutput::send(const MidiMessage& message) {
  messages_.push_back({to_seconds(stamp_ - routing().latency), double(message.size())});
  std::ranges::copy(message.bytes, messages_.back().bytes.begin());
}

}  // namespace tarrean
