#include <random>

#include "runtime/core/frame_scheduler.h"
#include "runtime/core/ordered_output.h"
#include "runtime/core/sequencer.h"
#include "tests/runtime/event_log.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A sound card whose crystal is off, and whose callbacks come late by up to `jitter`.
struct SimulatedCard final : Output {
  static constexpr int period = 256, rate = 48'000;

  void play(const Event& event) override { REQUIRE(scheduler.push(event, event.time, now)); }

  /// Runs the callbacks that come before `end`.
  void run_until(Instant end) {
    while (next_call < end) {
      scheduler.run({next_call, period, rate}, [&](int frame, const DueEvent& item) {
        const auto* message = std::get_if<MidiMessage>(&item.event.what);
        if (message && message->type() == MidiMessage::note_on)
          onsets.emplace_back(item.due, time_of(frames + frame));
        return true;
      });
      frames += period;
      next_call = std::max(
          next_call, time_of(frames) + slip +
                         jitter * std::int64_t(random() % 1000) * std::int64_t(random() % 1000) / 1'000'000);
    }
    now = end;
  }

  Instant time_of(std::int64_t frame) const {
    return lost + from_seconds(double(frame) / rate * (1 + drift));
  }

  /// The worst change, between notes from `from` on, in how long after its time a note sounds.
  Duration worst_step(Instant from) const {
    Duration worst{};
    for (std::size_t note = 1; note < onsets.size(); ++note) {
      const auto [due, sounds] = onsets[note];
      const auto [last_due, last_sounds] = onsets[note - 1];
      if (last_due >= from)
        worst = std::max(worst, std::chrono::abs((sounds - due) - (last_sounds - last_due)));
    }
    return worst;
  }

  double drift = 0;
  Duration jitter{}, lost{};
  Duration slip{};  // of the callbacks against the frames
  FrameScheduler scheduler{FrameScheduler::Answers::soonest};
  std::minstd_rand random;
  Instant now{}, next_call{};
  std::int64_t frames = 0;
  std::vector<std::pair<Instant, Instant>> onsets;  // when each was due, and when it sounds
};

/// A note on every step. The composer takes 5 ms, and neither it nor the sequencer runs for `stall` each 1.01
/// s.
Playhead play_sixteenths(SimulatedCard& card, double tempo, Duration stall, Instant end) {
  Sequencer sequencer(card, Sequencer::usual_lookahead);
  sequencer.set_levels({.tempo = tempo}, {});
  std::int64_t steps = 0;
  Duration worked = 5ms;
  for (Instant now{}; now < end; now += 1ms) {
    card.run_until(now);
    if (now % 1010ms >= 1010ms - stall) continue;
    if (steps < sequencer.playhead().steps_wanted && (worked += 1ms) > 5ms) {
      sequencer.cue({grid_step * steps, {{grid_step * steps, grid_step}}});
      ++steps;
      worked = {};
    }
    sequencer.advance(now);
  }
  return sequencer.playhead();
}

TEST_CASE("each note keeps its frame while the sequencer and the composer stall for 50 ms each second") {
  for (const double tempo : {60, 173, 300}) {
    for (const double drift : {-100e-6, 100e-6}) {
      CAPTURE(tempo);
      SimulatedCard card;
      card.drift = drift;
      card.jitter = 3ms;
      CHECK(play_sixteenths(card, tempo, 50ms, 60s).dropped_notes == 0);
      CHECK(double(card.onsets.size()) >= 4 * tempo - 1);
      CHECK(card.worst_step(1s).count() < Duration(100us).count());
      for (const auto& [due, sounds] : card.onsets) REQUIRE((sounds >= due && sounds < due + 6ms));
    }
  }
  // The test can see a stall.
  SimulatedCard card;
  play_sixteenths(card, 173, 100ms, 60s);
  CHECK(card.worst_step(1s) > 10ms);
}

TEST_CASE("after an overrun the frames find the time again, and an answer never waits for that") {
  SimulatedCard card;
  const auto latency = [&](Duration ahead) {
    card.play({card.now + ahead, {}, MidiMessage::make(MidiMessage::note_on, 0, 60, 80)});
    card.run_until(card.now + ahead + 100ms);
    return card.onsets.back().second - card.onsets.back().first;
  };
  card.run_until(2s);
  const Duration usual = latency(60ms);
  card.lost = 40ms;
  card.run_until(card.now + 50ms);
  CHECK(latency(0ms) < 6ms);
  card.run_until(3s);
  CHECK(std::chrono::abs(latency(60ms) - usual) < 50us);
}

TEST_CASE("a card that slips by 2 ms, or runs 400 ppm fast, moves no note by 0.1 ms against its neighbour") {
  for (const auto& fault : {std::pair(2ms, 0.0), {-2ms, 0.0}, {0ms, 400e-6}, {0ms, -400e-6}}) {
    const auto slip = fault.first;
    const double drift = fault.second;
    CAPTURE(drift);
    SimulatedCard card;
    card.drift = drift;
    card.jitter = 1ms;
    for (Instant time = 1s; time < 90s; time += 1s) {
      card.run_until(time - 60ms);
      card.play({time, {}, MidiMessage::make(MidiMessage::note_on, 0, 60, 80)});
      if (time == 40s) card.slip = slip;
    }
    CHECK(card.worst_step(slip == 0ms ? 70s : 30s).count() < Duration(100us).count());
    const auto [due, sounds] = card.onsets.back();
    CHECK(std::chrono::abs(sounds + slip - due - 5333us).count() < Duration(100us).count());
  }
}

TEST_CASE("working ahead does not delay a change of tempo") {
  for (Instant moment = 1s; moment < 1125ms; moment += 7ms) {
    const auto onsets_with = [&](Duration lookahead) {
      EventLog log;
      OrderedOutput ordered(log);
      Sequencer sequencer(ordered, lookahead);
      for (int step = 0; step < 16; ++step)
        sequencer.cue({grid_step * step, {{grid_step * step, grid_step}}});
      while (sequencer.next_due() < moment) sequencer.advance(std::max(Instant(), sequencer.next_due()));
      sequencer.set_levels({.heard_at = moment, .tempo = 150, .tempo_slew = 1000}, moment);
      while (sequencer.next_due() < 3s) sequencer.advance(sequencer.next_due());
      ordered.deliver_before(Instant::max());
      std::vector<Instant> onsets;
      for (const Event& note : log.messages(MidiMessage::note_on)) onsets.push_back(note.time);
      return onsets;
    };
    const std::vector<Instant> onsets = onsets_with(Sequencer::usual_lookahead);
    CHECK(onsets == onsets_with({}));
    CHECK(onsets.at(10) - onsets.at(9) == 100ms);
  }
}

/// Lead notes on 60 that last a step each, of which two have sounded and a third has gone ahead.
struct Ahead {
  Ahead() {
    for (int step = 0; step < 4; ++step) {
      sequencer.cue({.start = grid_step * step,
                     .notes = {{grid_step * step, grid_step, Part::lead, 60, 80}},
                     .bar = step ? std::nullopt : std::optional(BarStart()),
                     .pedal = {.presses = step == 1}});
    }
    play_until(now);
  }

  void play_until(Instant end) {
    while (sequencer.next_due() <= end) sequencer.advance(std::max(Instant(), sequencer.next_due()));
    ordered.deliver_before(end + 1ns);
  }

  EventLog log;
  OrderedOutput ordered{log};
  Sequencer sequencer{ordered, Sequencer::usual_lookahead};
  const Instant now = 200ms;
};

TEST_CASE("a mute, a panic and the end act at once, and take back the notes that have gone ahead") {
  for (const std::string_view deed : {"mute", "panic", "end"}) {
    Ahead show;
    REQUIRE(show.sequencer.playhead().notes == 3);
    if (deed == "mute")
      show.sequencer.set_levels({.heard_at = show.now, .muted = 1 << int(Part::lead)}, show.now);
    if (deed == "panic") show.sequencer.panic(show.now);
    if (deed != "end") show.play_until(300ms);
    show.sequencer.finish(deed == "end" ? show.now : 300ms);
    show.ordered.deliver_before(Instant::max());
    show.log.check_well_formed();
    CHECK(show.log.messages(MidiMessage::note_on).size() == 2);
    CHECK(show.sequencer.playhead().notes == 2);
    const Event cut = show.log.messages(MidiMessage::note_off).back();
    CHECK(cut.time == show.now);
    CHECK(cut.position.count == 192);
  }
}

}  // namespace
}  // namespace tarrean
