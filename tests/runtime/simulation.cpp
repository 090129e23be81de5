#include "runtime/core/simulation.h"

#include <cmath>

#include "base/platform/scratch_folder.h"
#include "base/user_error.h"
#include "model/score/read_scores.h"
#include "runtime/core/midi_writer.h"
#include "runtime/daemon/config.h"
#include "tests/runtime/event_log.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;
using doctest::Approx;

/// A strap that reads 70 for 5 s and then 130, mapped to the tempo.
Config quickening_heart(const ScratchFolder& folder) {
  std::string log = "t,bpm\n";
  for (int second = 0; second < 40; ++second) log += fmt::format("{},{}\n", second, second < 5 ? 70 : 130);
  folder.write("strap.csv", log);
  return read_config(folder.write("show.toml",
                                  "input.strap = {kind = 'heart_rate', file = 'strap.csv'}\n"
                                  "map = {from = 'strap.heart_rate', to = 'tempo'}\n"));
}

void play(const Config& config, std::uint64_t seed, Duration length, Output& output) {
  Simulation simulation(config, seed, output);
  simulation.play_until(length);
  simulation.finish();
}

TEST_CASE("the tempo starts at the heart's, and then moves by at most 4 bpm a second") {
  const ScratchFolder folder;
  EventLog log;
  play(quickening_heart(folder), 1, 30s, log);
  log.check_well_formed();
  const std::vector<Event> changes = log.all<Tempo>();
  const auto bpm = [](const Event& event) { return std::get<Tempo>(event.what).bpm(); };
  CHECK(bpm(changes.front()) == Approx(70));
  CHECK(bpm(changes.back()) == Approx(130));
  for (std::size_t index = 1; index < changes.size(); ++index) {
    const double seconds = to_seconds(changes[index].time - changes[index - 1].time);
    REQUIRE(std::abs(bpm(changes[index]) - bpm(changes[index - 1])) <= 4 * seconds + 0.001);
  }
}

TEST_CASE("the file holds the notes at their ticks, and its tempo map gives back their times") {
  const ScratchFolder folder;
  EventLog log;
  MidiWriter file;
  Outputs both;
  both.add(log);
  both.add(file);
  play(quickening_heart(folder), 1, 20s, both);
  const Score score = read_scores(folder.write("take.mid", file.bytes())).at(0);
  const std::vector<Event> played = log.messages(MidiMessage::note_on);
  REQUIRE(score.notes.size() == played.size());
  for (std::size_t index = 0; index < played.size(); ++index) {
    const double onset = score.notes[index].onset;
    double seconds = 0;
    for (auto tempo = score.tempos.begin(); tempo != score.tempos.end() && tempo->onset < onset; ++tempo) {
      const double until = tempo + 1 == score.tempos.end() ? onset : std::min(onset, tempo[1].onset);
      seconds += (until - tempo->onset) * 60 / tempo->quarters_a_minute;
    }
    REQUIRE(std::abs(seconds - to_seconds(played[index].time)) < 1e-6);
  }
}

TEST_CASE("the same seed and input give the same bytes, however the time is cut up") {
  const Config config = read_config("configs/demo.toml");
  const auto bytes = [&](std::uint64_t seed, Duration slice) {
    MidiWriter file;
    Simulation simulation(config, seed, file);
    while (simulation.now() < 20s) simulation.play_until(std::min<Instant>(20s, simulation.now() + slice));
    return file.bytes();
  };
  const std::string whole = bytes(7, 20s);
  CHECK(whole == bytes(7, 33ms));
  CHECK(whole != bytes(8, 20s));
}

TEST_CASE("a limit of bars ends on the bar line") {
  EventLog log;
  Simulation simulation(read_config({}, {"music.metre=3/4"}), 1, log);
  simulation.limit_bars(5);
  simulation.play_until(Instant::max());
  simulation.finish();
  CHECK(log.all<BarStart>().size() == 5);
  CHECK(log.events.back().position == quarter_note * 15);
  log.check_well_formed();
}

TEST_CASE("the demo's beat falls on the simulated runner's steps, until a real sensor speaks") {
  Outputs nowhere;
  Simulation simulation(read_config("configs/demo.toml"), 1, nowhere);
  Conductor& conductor = simulation.conductor();
  simulation.play_until(60s);
  std::vector<double> quarters;
  conductor.on_reading = [&](std::size_t, const Reading& reading) {
    if (reading.signal == Signal::step)
      quarters.push_back(simulation.playhead().timeline.quarters_at(reading.time));
  };
  simulation.play_until(70s);
  REQUIRE(quarters.size() > 20);
  for (const double position : quarters) CHECK(std::abs(std::remainder(position, 1)) < 0.1);
  CHECK(conductor.steering().tempo == Approx(156).epsilon(0.02));
  CHECK(conductor.steering().energy > 0.8);

  conductor.hear(0, {simulation.now(), {0}}, simulation.now());
  CHECK(conductor.status(simulation.now(), {}).inputs[0].simulated);
  for (Instant now = 71s; now < 95s; now += 1s) {
    simulation.play_until(now);
    conductor.hear(0, {now, {60}}, now);
  }
  CHECK(conductor.steering().tempo == Approx(72));
  CHECK(conductor.steering().energy == Approx(0.1).epsilon(0.01));
}

TEST_CASE("working ahead does not loosen the beat's lock on a walker who speeds up and slows down") {
  // The mean distance from a step to the beat that was heard, in milliseconds.
  const auto distance = [](Duration lookahead) {
    EventLog log;
    Simulation simulation(
        read_config({}, {"input.walk={kind='accel', simulate=true}", "map={from='walk.step', to='beat'}"}), 1,
        log, lookahead);
    std::vector<Instant> steps;
    simulation.conductor().on_reading = [&](std::size_t, const Reading& reading) {
      if (reading.signal == Signal::step && simulation.conductor().levels().locked)
        steps.push_back(reading.time);
    };
    simulation.play_until(2min);
    REQUIRE(steps.size() > 100);
    const std::vector<Event> changes = log.all<Tempo>();
    Timeline heard;
    double sum = 0;
    for (auto change = changes.begin(); const Instant step : steps) {
      for (; change != changes.end() && change->time <= step; ++change)
        heard.set_tempo(std::get<Tempo>(change->what), change->position);
      sum += std::abs(std::remainder(heard.quarters_at(step), 1)) * 60'000 / heard.tempo().bpm();
    }
    return sum / double(steps.size());
  };
  const double at_once = distance({}), ahead = distance(Sequencer::usual_lookahead);
  MESSAGE("from step to beat: ", ahead, " ms, and ", at_once, " ms without lookahead");
  CHECK(ahead < at_once + 0.5);
}

TEST_CASE("each shipped configuration answers its simulated sensor") {
  for (const auto& [name, input] :
       {std::pair{"runner", "phone"}, {"meditation", "belt"}, {"exhibit", "finger"}}) {
    Conductor conductor(
        read_config(fmt::format("configs/{}.toml", name), {fmt::format("input.{}.simulate=true", input)}));
    for (Instant now{}; now < 40s; now += 100ms) conductor.update(now, {});
    for (const Status::Map& map : conductor.status(40s, {}).maps) CHECK_MESSAGE(map.weight == 1, map.from);
  }
}

TEST_CASE("an override is checked before it acts") {
  Conductor conductor(read_config({}));
  CHECK_THROWS_AS(conductor.override_control({{Control::energy}, 2.0}), UserError);
  CHECK_THROWS_AS(conductor.override_control({{Control::energy}, "high"}), UserError);
  CHECK_THROWS_AS(conductor.override_control({{Control::style}, "polka"}), UserError);
  conductor.override_control({{Control::volume}, 0.0});
  conductor.override_control({{Control::metre}, "6/8"});
  conductor.update({}, {});
  CHECK(conductor.levels().controllers[MidiMessage::volume] == 0);
  CHECK(conductor.steering().metre == Metre{6, 8});
}

}  // namespace
}  // namespace tarrean
