#include "runtime/control/midi/clock_follower.h"

namespace tarrean {
namespace {

constexpr int clocks_a_quarter = 24;
/// After a longer silence, clocks were lost and not just held up.
constexpr Duration longest_hold_up = std::chrono::milliseconds(500);

}  // namespace

ClockFollower::ClockFollower(double bpm) : fit_(from_seconds(60 / bpm / clocks_a_quarter)) {}

void ClockFollower::hear(const MidiMessage& message, Instant time) {
  switch (message.bytes[0]) {
    case MidiMessage::clock:
      return hear_clock(time);
    case MidiMessage::song_position:
      next_position_ = (message.value() << 7 | message.number()) * clocks_a_quarter / 4;
      return;
    case MidiMessage::stop:
      stopped_ = true;
      running_ = false;
      return;
    case MidiMessage::start:
      next_position_ = 0;
      [[fallthrough]];
    case MidiMessage::resume:
      // Many a machine begins a new clock at its button, whatever the phase of the old.
      if (stopped_ || message.bytes[0] == MidiMessage::start) heard_at_.reset();
      stopped_ = false;
  }
}

void ClockFollower::hear_clock(Instant time) {
  if (!heard_at_ || time - *heard_at_ > longest_hold_up) {
    const bool coasted = heard_at_ && running_ && next_position_ == position_ + 1;
    if (coasted) next_position_ = position_ + (time - fit_.latest() + fit_.period() / 2) / fit_.period();
    fit_.restart();
  }
  fit_.add(time);
  heard_at_ = time;
  running_ = !stopped_;
  if (running_) position_ = next_position_++;
}

OutsideBeat ClockFollower::beat() const {
  return {.running = running_,
          .time = fit_.latest(),
          .quarters = double(position_) / clocks_a_quarter,
          .bpm = 60 / to_seconds(fit_.period()) / clocks_a_quarter,
          .in_doubt = fit_.in_doubt()};
}

}  // namespace tarrean
