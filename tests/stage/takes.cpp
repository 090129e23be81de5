#include <sys/stat.h>

#include <utility>

#include "base/platform/unused_name.h"
#include "model/score/read_scores.h"
#include "runtime/outputs/takes/recorder.h"
#include "tests/daemon/rig.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A bar of 2 s, whose last note is held into the next.
void play_bar(Output& output, std::int64_t bar, int channel = 0) {
  const auto play = [&](int sixteenth, auto what) {
    output.play({125ms * (16 * bar + sixteenth), grid_step * (16 * bar + sixteenth), what});
  };
  play(0, BarStart{bar + 1});
  for (int step = 0; step < 16; ++step) {
    play(step, MidiMessage::make(MidiMessage::note_off, channel, 60 + (step + 15) % 16));
    play(step, MidiMessage::make(MidiMessage::note_on, channel, 60 + step, 80));
  }
}

std::vector<std::string> files_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(folder))
    names.push_back(file.path().filename());
  std::ranges::sort(names);
  return names;
}

TEST_CASE("a take is whole after every save, and a long one is hardly ever rewritten") {
  const ScratchFolder folder;
  const auto take = folder / "take.mid";
  Recorder recorder(take, {});
  int rewritten = 0;
  struct stat before {
  }, after{};
  for (int bar = 0; bar < 1800; ++bar) {
    play_bar(recorder, bar, bar < 900 ? 0 : 9);
    recorder.poll();
    stat(take.c_str(), &after);
    rewritten += after.st_size != std::exchange(before, after).st_size;
    if (bar % 199 == 0) REQUIRE(read_scores(take).at(0).notes.size() == 16 * std::size_t(bar + 1));
  }
  CHECK(rewritten < 20);
  check_complete_take(take);
  recorder.play({1h, grid_step * 16 * 1800, End{}});
  CHECK(count_of("Sequencer_specific", output_of({"midicsv", take})) == 0);
}

TEST_CASE("a take that reaches its limit goes on in the next file") {
  const ScratchFolder folder;
  Recorder recorder(folder / "take.mid", {[&] { return claim_unused_name(folder / "take.mid"); }});
  play_bar(recorder, 0);
  const Event turn{2s, grid_step * 16, MidiMessage{{0xB0, 1, 99}}};
  for (std::size_t bytes = 0; bytes < Recorder::largest_file; bytes += 4) recorder.play(turn);
  play_bar(recorder, 1);
  recorder.play({4s, grid_step * 32, End{}});
  CHECK(file_size(folder / "take.mid") < 16 << 20);
  const std::string rows = output_of({"midicsv", folder / "take-2.mid"});
  CHECK(count_of("Note_on_c", rows) == 16);
  CHECK(count_of(", 0, Control_c, 0, 1, 99", rows) == 1);
}

/// Four files' worth of music, and then silence.
void record_rolling(const ScratchFolder& folder) {
  Recorder recorder({}, Recorder::rolling(folder / "hall.mid", 4s, 3));
  recorder.play({.what = Tempo{400'000}});
  for (int bar = 0; bar < 20; ++bar) {
    bar < 8 ? play_bar(recorder, bar) : recorder.play({2s * bar, grid_step * 16 * bar, BarStart{}});
    recorder.poll();
  }
}

TEST_CASE("rolling takes keep the newest few, go on after a restart, and remove nothing else") {
  const ScratchFolder folder;
  for (const char* other : {"hall.mid", "hall-2.mid", "hall-000002.mid", "hall-270102.mid"})
    folder.write(other, "x");
  record_rolling(folder);
  // The user keeps one take under a date, and saves an edit over another.
  rename(folder / "hall-000003.mid", folder / "hall-20270102.mid");
  folder.write("hall-000004.mid", "edited");
  record_rolling(folder);
  CHECK(files_in(folder.path()) ==
        std::vector<std::string>{".hall.mid.rotation", "hall-000002.mid", "hall-000004.mid",
                                 "hall-000007.mid", "hall-000008.mid", "hall-000009.mid", "hall-2.mid",
                                 "hall-20270102.mid", "hall-270102.mid", "hall.mid"});
  check_complete_take(folder / "hall-000009.mid");
  CHECK(count_of("1, 0, Tempo, 400000", output_of({"midicsv", folder / "hall-000009.mid"})) == 1);
}

TEST_CASE("while no take can be written the old ones stay, and the exit says so") {
  const ScratchFolder folder;
  record_rolling(folder);
  const std::vector<std::string> before = files_in(folder.path());
  const std::string output =
      fmt::format("output.a={{record='{}', every='1s', keep=3}}", (folder / "hall.mid").string());
  // ThreadSanitizer would write a temporary file before the program starts.
  std::vector<std::string> line{"env", "TMPDIR=/dev/null", "prlimit", "--fsize=0"};
  for (const auto& word :
       program({"run", "/dev/null", "--set", "music.tempo=300", "--set", output, "--duration", "4s"}))
    line.push_back(word);
  CHECK(count_of("cannot write", output_of(line, 1)) > 0);
  CHECK(files_in(folder.path()) == before);
  check_complete_take(folder / "hall-000002.mid");
}

TEST_CASE("a name that one program writes is refused to another") {
  const ScratchFolder folder;
  const auto take = folder / "take.mid";
  const auto run = program({"run", "/dev/null", "--record", take, "--force"});
  ChildProcess first(run);
  REQUIRE(first.await("playing with seed"));
  CHECK(count_of("writing it already", output_of(run, 2)) == 1);
  CHECK(count_of("writing it already", output_of(program({"generate", "-o", take, "--force"}), 2)) == 1);
  output_of(program({"generate", "--bars", "1", "-o", folder / "other.mid"}));
  first.signal(SIGKILL);
  first.finish();
  output_of(program({"generate", "--bars", "1", "-o", take, "--force"}));

  Recorder one({}, Recorder::rolling(folder / "hall.mid", 4s, 3)),
      two({}, Recorder::rolling(folder / "hall.mid", 4s, 3));
  for (Recorder* recorder : {&one, &two}) {
    play_bar(*recorder, 0);
    recorder->poll();
  }
  CHECK(!one.in_trouble());
  CHECK(count_of("writing it already", two.state()) == 1);
}

TEST_CASE("a full disk stops the take and not the music, and the take goes on once there is room") {
  const ScratchFolder folder;
  // A limit on the size of files fails a write as a full disk does.
  std::vector<std::string> line{"prlimit", "--fsize=100:unlimited"};
  for (const auto& word :
       program({"run", "/dev/null", "--set", "music.tempo=300", "--record", folder / "take.mid"}))
    line.push_back(word);
  ChildProcess daemon(line);
  REQUIRE_MESSAGE(daemon.await("cannot write"), daemon.output());
  output_of({"prlimit", "--fsize=unlimited", "--pid", std::to_string(daemon.id())});
  while (!exists(folder / "take.mid")) std::this_thread::sleep_for(50ms);
  daemon.signal(SIGKILL);
  CHECK(daemon.finish() == 128 + SIGKILL);
  check_complete_take(folder / "take.mid");
  CHECK(read_scores(folder / "take.mid").at(0).notes.front().onset < 1);
}

}  // namespace
}  // namespace tarrean
