#include <doctest/doctest.h>

#include "base/platform/scratch_folder.h"
#include "runtime/core/simulation.h"
#include "runtime/daemon/config.h"
#include "tests/daemon/rig.h"
#include "tools/rigs/fit_writer.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A minute at 84 steps of one foot a minute, with a heart that climbs.
std::string run_as_fit() {
  FitWriter fit;
  for (unsigned second = 0; second <= 60; ++second)
    fit.add(FitWriter::record, {{253, 4, FitWriter::start + second}, {3, 1, 100 + second}, {4, 1, 84}});
  return fit.add(FitWriter::session, {{2, 4, FitWriter::start}, {5, 1, 1}}).bytes();
}

TEST_CASE("a recorded workout is rendered with no configuration, at its own cadence") {
  const ScratchFolder folder;
  const auto run = folder.write("my \"run\"", run_as_fit());
  const std::string said = output_of(program({"render", run, "-o", folder / "run.mid"}));
  CHECK(count_of("doubled from one foot", said) == 1);
  CHECK(count_of("notes in 1:00", said) == 1);
  const std::string rows = output_of({"midicsv", folder / "run.mid"});
  CHECK(60e6 / std::stod(rows.substr(rows.rfind("Tempo, ") + 7)) == doctest::Approx(168).epsilon(0.01));
}

TEST_CASE("analyze and check say what they took from a file, and what they did not find") {
  const ScratchFolder folder;
  const auto table = folder.write("a.csv", "t,Avg HR,Heart rate,ecg\n0,60,120,1\n0.01,60,121,2\n");
  CHECK(count_of("column 3 \"Heart rate\"", output_of(program({"analyze", "heart_rate", table}))) == 1);
  CHECK(count_of("no beat was found", output_of(program({"analyze", "ecg", table}))) == 1);
  folder.write("run.fit", run_as_fit());
  const auto config =
      folder.write("a.toml", "[input.feet]\nkind = 'cadence'\nfile = 'run.fit'\nstart = '45s'\n");
  CHECK(count_of("(0:15 from 0:45): FIT channel 2 \"cadence\"", output_of(program({"check", config}))) == 1);
  CHECK(count_of("start earlier", output_of(program({"check", config, "--set", "input.feet.start=2m"}), 2)) ==
        1);
}

TEST_CASE("a file of another type is named, and a far word is not guessed at") {
  const ScratchFolder folder;
  const auto song = folder.write("song.mid", std::string("MThd\0\0\0\6\0\1\xFF", 11));
  CHECK(count_of("it is a MIDI file", output_of(program({"check", song}), 2)) == 1);
  const auto guess_for = [&](const std::string& key) {
    return output_of(program({"check", "configs/demo.toml", "--set", key + "=1"}), 2);
  };
  CHECK(count_of("did you mean", guess_for("music.mute") + guess_for("map.1.part")) == 0);
  CHECK(count_of("did you mean \"metre\"", guess_for("music.meter")) == 1);
  CHECK(count_of("did you mean \"smooth\"", guess_for("map.1.smoothing")) == 1);
}

TEST_CASE("the spin class plays for its simulated bikes, of which the idle one does not count") {
  Outputs nowhere;
  Simulation simulation(read_config("configs/spin.toml"), 1, nowhere);
  simulation.play_until(75s);
  const Status status = simulation.status();
  CHECK(simulation.playhead().timeline.tempo().bpm() == doctest::Approx(101).epsilon(0.01));
  CHECK(status.inputs[1].members == 8);
  const auto power = std::ranges::find(status.inputs[1].latest, Signal::power, &Reading::signal);
  REQUIRE(power != status.inputs[1].latest.end());
  CHECK(power->value == 260);
}

}  // namespace
}  // namespace tarrean
