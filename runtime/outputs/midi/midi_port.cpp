#include "runtime/outputs/midi/midi_port.h"

#include <algorithm>
#include <utility>

#include "runtime/outputs/midi/song_position.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// Half of what a MIDI cable carries.
constexpr int notes_a_sweep = 4;
constexpr Duration sweeping_period = 8ms;

}  // namespace

MidiPort::MidiPort(PortSettings port, const Routing& routing)
    : RoutedOutput(routing), connection_(std::move(port)) {}

Duration MidiPort::poll_period() const { return unswept_ > 0 ? sweeping_period : SlowOutput::poll_period(); }

void MidiPort::poll() {
  if (ended_) return;
  if (const Clock::Point now = std::chrono::steady_clock::now(); now >= next_check_) {
    next_check_ = now + SlowOutput::poll_period();
    const std::string words = connection_.poll();
    set_state(words, !connection_.is_up());
    MidiEndpoint* endpoint = connection_.endpoint();
    if (endpoint) found_system_ = true;
    // Whoever has left may return under the same name.
    if (!endpoint || endpoint->connections().present < std::ssize(in_step_)) {
      const auto present = endpoint ? endpoint->listeners() : std::vector<std::string>();
      std::erase_if(in_step_,
                    [&](const std::string& name) { return std::ranges::count(present, name) == 0; });
    }
  }
  stamp_ = std::chrono::steady_clock::now();
  greet_newcomer();
  // After every note that has gone ahead, as an earlier end would take it back.
  stamp_ = std::max(stamp_, furthest_);
  sweep();
}

void MidiPort::greet_newcomer() {
  if (!connection_.take_newcomer()) return;
  // These would cut the notes of someone who is listening already.
  const bool alone = connection_.endpoint()->connections().present <= 1;
  for (int channel = 0; channel < MidiMessage::channels; ++channel) {
    for (const int silence : {MidiMessage::sustain, MidiMessage::sostenuto, MidiMessage::all_notes_off,
                              MidiMessage::all_sound_off}) {
      if (alone && uses(channel)) send(MidiMessage::make(MidiMessage::controller, channel, silence, 0));
    }
  }
  send_settings();
  owe_position();
  unswept_ = MidiMessage::channels * 128;
}

/// A song position makes a receiver that is running stumble, so it goes only to those who lack it.
void MidiPort::owe_position() {
  MidiEndpoint& endpoint = *connection_.endpoint();
  const MidiEndpoint::Connections connections = endpoint.connections();
  const bool all_missed_some = std::exchange(losses_, connections.losses) < connections.losses;
  if (!clock_runs_ || position_owed_to_ == Owed::all) return;
  newcomers_ = endpoint.listeners();
  const auto running = std::erase_if(
      newcomers_, [&](const std::string& name) { return std::ranges::count(in_step_, name) > 0; });
  if (all_missed_some || running == 0 || connections.present <= 1) {
    position_owed_to_ = Owed::all;
  } else if (!newcomers_.empty()) {
    endpoint.single_out(newcomers_);
    position_owed_to_ = Owed::newcomers;
  }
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
  stamp_ = std::min(due(), std::chrono::steady_clock::now());
  greet_newcomer();
  stamp_ = due();
  RoutedOutput::play(event);
  const bool ends = std::holds_alternative<End>(event.what);
  if (ends || !routing().clock) {
    stop_clock();
  } else if (const auto* clock = std::get_if<MidiClock>(&event.what)) {
    send_clock(*clock);
  }
  if (!ends) return;
  connection_.close();
  ended_ = true;
}

void MidiPort::send_clock(const MidiClock& clock) {
  const auto [sixteenths, rest] = std::div(clock.count, grid_step.count / MidiClock::spacing.count);
  if (!clock.running) {
    stop_clock();
  } else if (rest == 0 && (!clock_runs_ || position_owed_to_ != Owed::nobody)) {
    send_position(sixteenths);
  }
  send({{MidiMessage::clock}});
}

void MidiPort::send_position(long sixteenths) {
  std::vector<MidiMessage> messages = messages_to_run_from(sixteenths);
  // One whose cable was pulled still runs, and takes a position only while it stands.
  if (clock_runs_) messages.insert(messages.begin(), MidiMessage{{MidiMessage::stop}});

  const Clock::Point ahead = stamp_ - time_to_get_ready;
  MidiEndpoint* endpoint = connection_.endpoint();
  if (endpoint && clock_runs_ && position_owed_to_ == Owed::newcomers) {
    if (!endpoint->cue(messages, ahead)) return;
    in_step_.insert(in_step_.end(), newcomers_.begin(), newcomers_.end());
  } else {
    if (endpoint) in_step_ = endpoint->listeners();
    for (const MidiMessage& message : messages) {
      if (endpoint) endpoint->send(message, ahead);
    }
  }
  if (!takes_timestamps()) std::this_thread::sleep_for(time_to_get_ready);
  clock_runs_ = true;
  position_owed_to_ = Owed::nobody;
}

void MidiPort::stop_clock() {
  if (!std::exchange(clock_runs_, false)) return;
  stamp_ = std::max(stamp_, furthest_);
  send({{MidiMessage::stop}});
}

void MidiPort::send(const MidiMessage& message) {
  furthest_ = std::max(furthest_, stamp_);
  if (MidiEndpoint* endpoint = connection_.endpoint()) endpoint->send(message, stamp_);
}

}  // namespace tarrean
