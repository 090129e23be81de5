#include <fstream>

#include "runtime/bench/loopback_sender.h"
#include "runtime/endurance/pretend_board.h"
#include "runtime/endurance/timekeeper.h"
#include "tests/operate/installation_rig.h"

namespace tarrean {
namespace {

bool await_count(ChildProcess& daemon, std::string_view part, std::size_t count) {
  return eventually(
      [&] { return !daemon.await("never printed", 5ms) && count_of(part, daemon.output()) >= count; });
}

TEST_CASE("a configuration reloads on saving and on SIGHUP, and a broken one leaves the old one playing") {
  const ScratchFolder folder;
  const auto version = [](int number) {
    return fmt::format("music = {{tempo = 200, cc.23 = {}}}\n", number);
  };
  const auto file = folder / "show.toml";
  create_symlink(folder.write("first.toml", version(1)), file);
  ChildProcess daemon(program({"run", file, "--seed", "1", "--record", folder / "take.mid"}));
  REQUIRE(daemon.await("playing with seed"));

  std::ofstream(file) << version(2);
  CHECK(await_count(daemon, ": reloaded", 1));
  rename(folder.write("show.toml.swp", version(3)), file);
  CHECK(await_count(daemon, ": reloaded", 2));
  folder.write("show.toml", "[music]\ntemp0 = 90\n");
  CHECK(daemon.await("show.toml:2: music.temp0"));
  folder.write("show.toml", "");
  CHECK(daemon.await("it is empty"));
  remove(file);
  CHECK(daemon.await("no such file"));
  folder.write("show.toml", version(4) + "output.a = {synth = true, soundfont = 'absent.sf2'}");
  CHECK(daemon.await("absent.sf2"));
  folder.write("show.toml", version(5));
  CHECK(await_count(daemon, ": reloaded", 3));
  daemon.signal(SIGHUP);
  CHECK(await_count(daemon, ": reloaded", 4));
  daemon.signal(SIGTERM);
  REQUIRE(daemon.finish() == 0);

  CHECK(count_of("not reloaded", daemon.output()) == 4);
  check_complete_take(folder / "take.mid");
  const std::string rows = output_of({"midicsv", folder / "take.mid"});
  for (const int number : {1, 2, 3, 4, 5})
    CHECK(has(rows, fmt::format("Control_c, 0, 23, {}\n", number)) == (number != 4));
  CHECK(count_of("Tempo", rows) == 1);
}

TEST_CASE("a reload keeps the beat, the board open and what was heard from it") {
  const ScratchFolder folder;
  const PretendBoard board(folder / "board");
  const LoopbackSender sender;
  const std::string knob =
      "music.tempo = 97\ninput.knob = {kind = 'value', serial = './board', hold = 'forever', record = "
      "'knob.csv'}\n";
  InstallationRig rig(folder, knob + "map = {from = 'knob.value', to = 'mood'}");
  REQUIRE(rig.until(
      [&] { return rig.report.status.inputs[0].device->open && rig.report.status.playhead.notes > 0; }));
  board.print("0.25\n");
  REQUIRE(rig.until_level(Control::mood, 0.25));
  const Timeline before = rig.report.status.playhead.timeline;

  // The board could not be opened a second time, and its input moves down the list.
  remove(folder / "board");
  CHECK(
      rig.revise(fmt::format("input.phone = {{kind = 'value', osc = {}, address = '/a'}}\n", sender.port()) +
                 knob +
                 "map = [{from = 'phone.value', to = 'energy'}, {from = 'knob.value', to = 'mood'}]") == "");
  sender.send_osc("/a", 0.75);
  CHECK(rig.until_level(Control::energy, 0.75));
  CHECK(rig.report.status.controls[int(Control::mood)].number() == 0.25);
  board.print("0.5\n");
  CHECK(rig.until_level(Control::mood, 0.5));
  CHECK(rig.report.status.playhead.timeline.when(quarter_note * 1000) == before.when(quarter_note * 1000));
  CHECK(eventually([&] { return has(read_file(folder / "knob.csv", 1000), ",0.5\n"); }));

  CHECK(rig.revise("web.listen = '127.0.0.1:0'\nweb.token_file = 'token'") == "");
  CHECK(rig.until_state("dashboard", "http://127.0.0.1:"));
  CHECK(rig.revise("hours.quiet = 'Mon-Sun'") == "");
  CHECK(rig.until(
      [&] { return rig.report.condition.activity == "quiet hours" && rig.state("dashboard").empty(); }));
}

TEST_CASE("outputs that come and go while the sequencer plays are greeted, and left with no note sounding") {
  struct Listener final : Output {
    void play(const Event& event) override {
      if (const auto* message = std::get_if<MidiMessage>(&event.what)) {
        if (ledger.notes() == 0 && message->type() == MidiMessage::program) greeted = true;
        ledger.hear(*message, {});
      }
      if (const auto* name = std::get_if<ChordName>(&event.what)) chord = name->text();
      ends += std::holds_alternative<End>(event.what);
      ++events;
    }
    NoteLedger ledger;
    bool greeted = false;
    std::string chord;
    int ends = 0;
    std::atomic<int> events = 0;
  };
  Switchboard board;
  board.play({.what = MidiMessage::make(MidiMessage::program, 2, 40)});
  board.play({.what = ChordName::of("F#m")});
  const std::jthread sequencer([&](const std::stop_token& stop) {
    for (int pitch = 0; !stop.stop_requested(); ++pitch) {
      board.play({.what = MidiMessage::make(MidiMessage::note_on, 2, pitch + 3, 90)});
      board.play({.what = MidiMessage::make(MidiMessage::note_off, 2, pitch)});
    }
  });
  for (int round = 0; round < 40; ++round) {
    Listener listener;
    board.plug(listener);
    REQUIRE(eventually([&] { return listener.events > 10; }));
    board.unplug(listener);
    CHECK(listener.greeted);
    CHECK(listener.chord == "F#m");
    CHECK(listener.ledger.stuck() == 0);
    CHECK(listener.ends == 1);
  }
}

}  // namespace
}  // namespace tarrean
