#include "tools/bench/following.h"

#include <random>

#include "runtime/control/midi/clock_follower.h"
#include "runtime/core/ordered_output.h"
#include "runtime/core/sequencer.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

std::vector<Instant> true_clocks(const ClockTrial& trial) {
  std::vector<Instant> clocks;
  for (Instant time = 1s; time < 61s;) {
    clocks.push_back(time);
    const double done =
        std::clamp(to_seconds(time - trial.changes_at) / to_seconds(trial.change + 1ns), 0.0, 1.0);
    time += from_seconds(60 / std::lerp(trial.bpm, trial.final_bpm, done) / 24);
  }
  return clocks;
}

Instant arrival_of(Instant time, const ClockTrial& trial, std::mt19937& random) {
  time += Duration(std::uniform_int_distribution(-trial.jitter.count(), trial.jitter.count())(random));
  if (trial.buffer > 0s) time += trial.buffer / 2 - time % trial.buffer;
  return trial.held_up && time % 5s < 50ms ? time - time % 5s + 50ms : time;
}

struct Sixteenths final : Output {
  std::vector<Event> notes;

  void play(const Event& event) override {
    const auto* message = std::get_if<MidiMessage>(&event.what);
    if (message && message->type() == MidiMessage::note_on) notes.push_back(event);
  }
};

}  // namespace

std::vector<double> measure_following(const ClockTrial& trial) {
  const std::vector<Instant> clocks = true_clocks(trial);
  std::mt19937 random(trial.seed);
  Sixteenths played;
  OrderedOutput ordered(played);
  Sequencer sequencer(ordered, Sequencer::usual_lookahead);
  ClockFollower follower(96);
  Instant now{};
  std::int64_t steps = 0;
  const auto advance = [&] {
    sequencer.set_sync({follower.beat()});
    sequencer.advance(now);
    for (; steps < sequencer.playhead().steps_wanted; ++steps) {
      sequencer.cue({grid_step * steps,
                     {{grid_step * steps, grid_step}},
                     steps % 16 ? std::nullopt : std::optional(BarStart{steps / 16 + 1})});
    }
  };
  advance();
  follower.hear({{MidiMessage::start}}, now);
  for (const Instant clock : clocks) {
    const Instant arrival = std::max(now, arrival_of(clock, trial, random));
    while ((now = std::clamp(sequencer.next_due(), now, arrival)) < arrival) advance();
    follower.hear({{MidiMessage::clock}}, now);
    advance();
  }
  ordered.deliver_before(now);
  std::vector<double> errors;
  for (const Event& note : played.notes) {
    const std::size_t clock = note.position.count / MidiClock::spacing.count;
    if (clock >= 96)
      errors.push_back(1000 * std::abs(to_seconds(note.time - clocks[std::min(clock, clocks.size() - 1)])));
  }
  return errors;
}

}  // namespace tarrean
