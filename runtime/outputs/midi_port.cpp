#include "runtime/outputs/midi_port.h"

#include <utility>

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// Half of what a MIDI cable carries.
constexpr int notes_a_sweep = 4;
constexpr Duration sweeping_period = 8ms;

/// A song position holds 14 bits of sixteenths. This many of them are whole bars in the usual metres.
constexpr int longest_song = 15'120;

}  // namespace

MidiPort::MidiPort(PortSettings port, const Routing& routing)
    : RoutedOutput(routing), connection_(std::move(port)) {
  tend();
  found_system_ = connection_.endpoint() != nullptr;
}

Duration MidiPort::tending_period() const {
  return unswept_ > 0 ? sweeping_period : SlowOutput::tending_period();
}

void MidiPort::tend() {
  if (ended_) return;
  if (const Clock::Point now = std::chrono::steady_clock::now(); now >= next_check_) {
    next_check_ = now + SlowOutput::tending_period();
    const std::string words = connection_.tend();
    set_state(words, !connection_.is_up());
  }
  greet_newcomer();
  sweep();
}

void MidiPort::greet_newcomer() {
  if (!connection_.take_newcomer()) return;
  // These would cut the notes of someone who is listening already.
  const bool alone = connection_.endpoint()->company().present <= 1;
  for (int channel = 0; channel < MidiMessage::channels; ++channel) {
    for (const int silence : {MidiMessage::sustain, MidiMessage::sostenuto, MidiMessage::all_notes_off,
                              MidiMessage::all_sound_off}) {
      if (alone && uses(channel)) send(MidiMessage::make(MidiMessage::controller, channel, silence, 0));
    }
  }
  send_settings();
  position_is_owed_ = true;
  unswept_ = MidiMessage::channels * 128;
}

/// Some instruments ignore All Notes Off, and we cannot know what a pulled cable or a killed run left there.
void MidiPort::sweep() {
  for (int sent = 0; unswept_ > 0 && sent < notes_a_sweep;) {
    const auto [pitch, channel] = std::div(--unswept_, MidiMessage::channels);
    if (!uses(channel) || sounds(channel, pitch)) continue;
    send(MidiMessage::make(MidiMessage::note_off, channel, pitch, 0));
    ++sent;
  }
}

void MidiPort::play(const Event& event) {
  greet_newcomer();
  RoutedOutput::play(event);
  const bool ends = std::holds_alternative<End>(event.what);
  if (ends || !routing().clock) {
    stop_clock();
  } else if (const auto* pulse = std::get_if<ClockPulse>(&event.what)) {
    send_clock(*pulse);
  }
  if (!ends) return;
  connection_.close();
  ended_ = true;
}

void MidiPort::send_clock(const ClockPulse& pulse) {
  const auto [sixteenths, rest] = std::div(pulse.count, grid_step.count / ClockPulse::spacing.count);
  if (!pulse.running) {
    stop_clock();
  } else if (rest == 0 && (!clock_runs_ || position_is_owed_)) {
    const auto [high, low] = std::div(int(sixteenths % longest_song), 128);
    if (sixteenths > 0) send({{MidiMessage::song_position, std::uint8_t(low), std::uint8_t(high)}});
    send({{sixteenths > 0 ? MidiMessage::resume : MidiMessage::start}});
    // MIDI gives a receiver this long to get ready.
    std::this_thread::sleep_for(1ms);
    clock_runs_ = true;
    position_is_owed_ = false;
  }
  send({{MidiMessage::clock}});
}

void MidiPort::stop_clock() {
  if (std::exchange(clock_runs_, false)) send({{MidiMessage::stop}});
}

void MidiPort::send(const MidiMessage& message) {
  if (MidiEndpoint* endpoint = connection_.endpoint()) endpoint->send(message);
}

}  // namespace tarrean
