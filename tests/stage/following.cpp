// An outside clock, from its bytes to our notes, on the simulated clock.

#include "tools/bench/following.h"

#include <random>

#include "model/host/load.h"
#include "runtime/control/midi/clock_follower.h"
#include "runtime/core/sequencer.h"
#include "tests/runtime/event_log.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A DAW at 125 bpm, where a clock lasts 20 ms and a bar 1,920, and a real composer that follows it.
struct Daw {
  void send(MidiMessage message) {
    follower.hear(message, now);
    advance();
  }
  void locate(int sixteenths) {
    send({{MidiMessage::song_position, std::uint8_t(sixteenths % 128), std::uint8_t(sixteenths / 128)}});
  }
  void wait(Duration time) {
    for (const Instant end = now + time; (now = std::clamp(sequencer.next_due(), now, end)) < end;) advance();
  }
  void roll(Duration time) {
    for (const Instant end = now + time; now < end; wait(20ms)) send({{MidiMessage::clock}});
  }
  void advance() {
    sequencer.set_sync({follower.beat(), true});
    sequencer.advance(now);
    for (; steps < sequencer.playhead().steps_wanted; ++steps) {
      sequencer.inform(composer, steps);
      sequencer.cue(composer.next_step(steering));
      sequencer.advance(now);
    }
  }
  /// Milliseconds and numbers of the bars that began at `from` or later.
  std::vector<std::pair<long, long>> bars_since(Instant from) const {
    std::vector<std::pair<long, long>> bars;
    for (const Event& event : log.all<BarStart>()) {
      if (event.time > from - 1ms)
        bars.emplace_back(std::lround(1000 * to_seconds(event.time - from)),
                          std::get<BarStart>(event.what).number);
    }
    return bars;
  }
  std::size_t notes() const { return log.messages(MidiMessage::note_on).size(); }

  EventLog log;
  Sequencer sequencer{log};
  ClockFollower follower{125};
  Composer composer{1};
  Steering steering{.style = load_style("piano"), .metre = Metre()};
  Instant now{};
  std::int64_t steps = 0;
};
using Bars = std::vector<std::pair<long, long>>;

TEST_CASE("following a jittery clock, our beat stays within 3 ms of its true one") {
  for (const ClockTrial& trial : std::initializer_list<ClockTrial>{
           {.bpm = 73, .jitter = 5ms, .seed = 101},
           {.bpm = 174, .jitter = 4ms, .seed = 102},
           {.bpm = 131, .buffer = 10667us},
           {.bpm = 96, .jitter = 2ms, .held_up = true, .seed = 103},
           {.bpm = 128, .final_bpm = 100, .change = 30s, .jitter = 1ms, .seed = 104}}) {
    CAPTURE(trial.bpm);
    const std::vector<double> errors = measure_following(trial);
    REQUIRE(errors.size() > 250);
    CHECK(std::ranges::max(errors) < 3);
  }
}

TEST_CASE("working ahead does not loosen the hold on a clock that ramps or jumps") {
  CHECK(std::ranges::max(measure_following({.final_bpm = 140, .change = 20s, .jitter = 1ms, .seed = 105})) <
        1.6);
  // Three clocks tell a jump from a hold-up, and each is 3 ms early. The note may come before a fourth.
  for (int clock = 0; clock < 6; ++clock) {
    const ClockTrial jump{.final_bpm = 140, .changes_at = 20s + 20833us * clock, .jitter = 1ms, .seed = 106};
    CHECK(std::ranges::max(measure_following(jump)) < (clock == 2 ? 12.5 : 9.5));
  }
}

TEST_CASE("the music waits for Start, ends its notes at Stop, and continues on the song's next bar line") {
  Daw daw;
  daw.send({{MidiMessage::stop}});
  daw.roll(1s);
  CHECK(daw.notes() == 0);

  Instant from = daw.now;
  daw.send({{MidiMessage::start}});
  daw.roll(2500ms);
  CHECK(daw.bars_since(from) == Bars{{0, 1}, {1920, 2}});
  daw.send({{MidiMessage::stop}});
  daw.log.check_well_formed();
  CHECK_FALSE(std::get<MidiClock>(daw.log.all<MidiClock>().back().what).running);
  const std::size_t notes = daw.notes();
  daw.roll(1s);

  from = daw.now;
  daw.locate(16 * 20 + 12);
  daw.send({{MidiMessage::resume}});
  daw.roll(460ms);
  CHECK(daw.notes() == notes);
  daw.roll(2s);
  CHECK(daw.bars_since(from) == Bars{{480, 3}, {2400, 4}});
  CHECK(daw.sequencer.playhead().dropped_notes == 0);
}

TEST_CASE("after a long stop, Start begins a new piece") {
  Daw daw;
  daw.roll(5s);
  daw.send({{MidiMessage::stop}});
  daw.wait(10s);
  const Instant from = daw.now;
  daw.send({{MidiMessage::start}});
  daw.roll(2s);
  CHECK(daw.bars_since(from) == Bars{{0, 1}, {1920, 2}});
}

TEST_CASE("neither a loop of whole bars nor a pulled cable interrupts the music") {
  Daw daw;
  daw.roll(3840ms);
  daw.locate(0);
  daw.roll(1s);
  daw.wait(3s);
  daw.roll(2s);
  CHECK(daw.bars_since(0s) == Bars{{0, 1}, {1920, 2}, {3840, 3}, {5760, 4}, {7680, 5}, {9600, 6}});
}

TEST_CASE("whatever a clock sends, every note ends and the position never goes back") {
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    Daw daw;
    for (int turn = 0; turn < 60; ++turn) {
      const std::array commands{MidiMessage::start, MidiMessage::resume, MidiMessage::stop,
                                MidiMessage::clock};
      for (int burst = random() % 4 ? 1 : 30; burst > 0; --burst) daw.send({{commands[random() % 4]}});
      if (random() % 4 == 0) daw.locate(int(random() % 16384));
      daw.wait(1ms * (random() % 3 ? 0 : random() % 3000));
      daw.roll(1ms * (random() % 600));
    }
    daw.sequencer.finish(daw.now);
    CHECK(daw.notes() > 20);
    daw.log.check_well_formed();
  }
}

TEST_CASE("a clock is followed from 10 to 600 bpm, and held there") {
  for (const double bpm : {7, 11, 590, 900}) {
    ClockFollower follower(120);
    for (int pulse = 0; pulse < 500; ++pulse)
      follower.hear({{MidiMessage::clock}}, from_seconds(pulse * 2.5 / bpm));
    CHECK(follower.beat().bpm == doctest::Approx(std::clamp(bpm, 10.0, 600.0)));
  }
}

}  // namespace
}  // namespace tarrean
