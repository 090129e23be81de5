// The running program, against JACK's own tools.

#include <boost/asio/io_context.hpp>

#include "runtime/control/midi/midi_input.h"
#include "runtime/daemon/config.h"
#include "runtime/outputs/output_list.h"
#include "tests/stage/jack_rig.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a port is sent Start, clock and Stop, and a late listener the programs and the song position") {
  const JackServer jack;
  const Monitor first("first");
  const std::string music = "music = {tempo = 200, cc = {74 = 9}}\n";
  Show show(music + "output.a = {midi = 'Tarrean', connect = 'first', clock = true}");
  REQUIRE(eventually([&] { return first.count({{MidiMessage::clock}}) > 24; }));
  const Monitor late("late");
  output_of({"jack_connect", "Tarrean:out", "late:input"});
  REQUIRE(eventually([&] { return late.count({{MidiMessage::resume}}) == 1; }));
  // A new routing leaves the port open, and so the listener that was connected by hand.
  show.folder.write("show.toml",
                    music + "output.a = {midi = 'Tarrean', connect = 'first', clock = true, channels = 7}");
  show.daemon.signal(SIGHUP);
  CHECK(eventually([&] { return !late.heard(0x96, 0xFF).empty(); }));
  show.end();
  REQUIRE(eventually([&] { return first.count({{MidiMessage::stop}}) == 1; }));

  CHECK(late.count({{0xC0, 0}}) == 1);
  CHECK(late.count({{0xB0, 74, 9}}) == 1);
  CHECK(first.count({{0xB0, MidiMessage::all_sound_off, 0}}) == 1);
  CHECK(first.sounding().empty());
  const auto system = first.heard(0xF0, 0xF0);
  CHECK(system.front().bytes[0] == MidiMessage::start);
  check_joined_in_step(first, late);
}

TEST_CASE("a receiver that is plugged in again is stopped, and then given the song position") {
  const JackServer jack;
  const Monitor only("only");
  Show show("music.tempo = 200\noutput.a = {midi = 'Tarrean', connect = 'only', clock = true}");
  REQUIRE(eventually([&] { return only.count({{MidiMessage::clock}}) > 24; }));
  output_of({"jack_disconnect", "Tarrean:out", "only:input"});
  REQUIRE(eventually([&] { return only.count({{MidiMessage::resume}}) == 1; }));
  CHECK(only.count({{MidiMessage::stop}}) == 1);
  CHECK(only.heard(MidiMessage::song_position, 0xFF).size() == 1);
  show.end();
}

TEST_CASE("a reload waits neither for a frozen JACK server nor for a synthesiser") {
  JackServer jack;
  const Clock clock;
  OutputList outputs;
  const auto configure = [&](const std::vector<std::string>& changes, bool starting) {
    const Config config = read_config({}, changes);
    outputs.configure(config.outputs, {clock, config, starting});
  };
  configure({"output.a={midi='Tarrean', system='jack'}"}, true);
  REQUIRE(!outputs.states().at(0).trouble);
  jack.process.signal(SIGSTOP);
  configure({"output.a={synth=true, system='jack'}", "output.b={midi='Other', system='jack'}"}, false);
  // Had it waited, each would by now have given up on the server, and said so.
  CHECK(outputs.states().at(0).words == "waiting for the sound device to open");
  CHECK(outputs.states().at(1).words == "");
  jack.process.signal(SIGCONT);
  CHECK(eventually([&] {
    const auto states = outputs.states();
    return states[0].words == "sounding through jack" && states[1].words.ends_with("Other:out");
  }));
}

TEST_CASE("the music follows jack_midi_clock, and starts and stops with JACK's transport") {
  const JackServer jack;
  const Monitor monitor("monitor");
  const JackTool master({"jack_midi_clock", "-b", "187", "-B", "monitor:input"});
  Show show(
      "music.energy = 0.9\nmidi.daw = {connect = 'mclk_out', clock = true}\n"
      "output.a = {midi = 'Tarrean', connect = 'monitor'}");
  REQUIRE(show.daemon.await("mclk_out; silent until its clock runs"));
  CHECK(monitor.notes().empty());
  output_of({"sh", "-c", "echo play | jack_transport"});
  REQUIRE(eventually([&] { return monitor.notes().size() > 30; }));
  output_of({"sh", "-c", "echo stop | jack_transport"});
  REQUIRE(
      eventually([&] { return monitor.count({{MidiMessage::stop}}) == 1 && monitor.sounding().empty(); }));
  // Sixteenths are 80 ms apart, so notes that went their own way would lie 20 ms off.
  std::vector<Monitor::Heard> sixteenths;
  for (int pulse = 0; const auto& clock : monitor.heard(MidiMessage::clock, 0xFF)) {
    if (pulse++ % 6 == 0) sixteenths.push_back(clock);
  }
  const double distance = distance_to_clocks(monitor.notes(), sixteenths);
  MESSAGE("from note to clock: ", distance, " ms");
  CHECK(distance < 3);
  show.end();
}

TEST_CASE("a keyboard's knobs, pedal, chords, phrases, program changes and panic button all act") {
  const JackServer jack;
  const Monitor monitor("monitor");
  Show show(R"(
    music = {tempo = 240, key = "C major", metre = "2/4"}
    midi.keys = {connect = "board", channel = 1, chords = [0, 59], theme = [60, 96], scenes = true, panic = "cc.20"}
    input.pedal = {midi = "keys.cc.64", hold = "0.1s"}
    map = [{from = "pedal.value", to = "cc.64", out = [0, 127]}]
    scene.loud = {program = 5, cc = {30 = 77}, glide = "0s"}
    output.a = {midi = "Tarrean", connect = "monitor"})");
  std::optional<Controller> board("board");
  const auto arrives = [&](const MidiMessage& message, long times = 1) {
    return eventually([&] { return monitor.count(message) >= times; });
  };
  board->send({{0xB1, 20, 127}});
  board->send({{0xC0, 5}});
  CHECK(arrives({{0xB0, 30, 77}}));
  CHECK(monitor.count({{0xBF, 123, 0}}) == 0);
  board->send({{0xB0, 20, 127}});
  CHECK(arrives({{0xBF, 123, 0}}));

  // Neither this chord nor this phrase has a note of C major.
  const auto strangers = [&](int channel) {
    return std::ranges::count_if(monitor.heard(0x90 | channel, 0xFF), [](const MidiMessage& note) {
      return note.number() % 12 == 1 || note.number() % 12 == 6 || note.number() % 12 == 10;
    });
  };
  const long before = strangers(2);
  for (const std::uint8_t key : {42, 46, 49}) board->send({{0x90, key, 80}});
  CHECK(eventually([&] { return strangers(2) >= before + 4; }));
  for (const std::uint8_t key : {42, 46, 49}) board->send({{0x80, key, 0}});
  const std::vector<int> phrase{72, 79, 74, 81, 76};
  for (const int key : phrase) {
    board->send(MidiMessage::make(MidiMessage::note_on, 0, key, 80));
    std::this_thread::sleep_for(125ms);
    board->send(MidiMessage::make(MidiMessage::note_off, 0, key));
  }
  CHECK(eventually([&] {
    const auto lead = monitor.heard(0x90, 0xFF);
    const auto same = [](const MidiMessage& note, int key) { return note.number() % 12 == key % 12; };
    return std::search(lead.begin(), lead.end(), phrase.begin(), phrase.end(), same) != lead.end();
  }));

  board->send({{0xB0, 64, 127}});
  CHECK(arrives({{0xB0, 64, 127}}));
  const long lifted = monitor.count({{0xB0, 64, 0}});
  board.reset();
  CHECK_MESSAGE(arrives({{0xB0, 64, 0}}, lifted + 1), "the pedal of a keyboard that was pulled comes up");
  show.end();
}

TEST_CASE("a start after kill -9 silences what was left, even on an instrument that ignores All Notes Off") {
  const JackServer jack(100);
  const Monitor monitor("monitor");
  const std::string output = "output.a = {midi = 'Tarrean', connect = 'monitor'}\n";
  Show killed(output + "music = {tempo = 20, style = 'calm'}");
  REQUIRE(eventually([&] { return !monitor.sounding().empty(); }));
  killed.daemon.signal(SIGKILL);
  killed.daemon.finish();
  REQUIRE(!monitor.sounding().empty());
  Show next(output + "music.playing = false");
  CHECK(eventually([&] { return monitor.sounding().empty(); }));
  next.end();
}

TEST_CASE("ports in and out find a JACK server that comes late or again, and a device under another number") {
  use_private_jack();
  Show show(R"(
    music.tempo = 200
    midi.pads = {connect = "pads", system = "jack"}
    input.pad = {midi = "pads.note.36", kind = "value"}
    map = [{from = "pad.value", to = "cc.1", out = [0, 127]}]
    output.a = {midi = "Tarrean", connect = "synth", system = "jack"})");
  for (int round = 0; round < 2; ++round) {
    JackServer jack;
    for (int number = 0; number < 2 - round; ++number) {
      const Monitor synth(fmt::format("synth {}", number));
      CHECK(eventually([&] { return synth.count({{0xC0, 0}}) > 0 && !synth.notes().empty(); }));
      const JackTool pads({"jack_midiseq", fmt::format("pads {}", number), "4800", "0", "36", "2400"});
      CHECK(eventually([&] { return synth.count({{0xB0, 1, 64}}) > 1; }));
    }
    // The next server of this name clears up after it.
    if (round == 0) jack.process.signal(SIGKILL);
  }
  show.end();
}

TEST_CASE("a process that was suspended plays no burst, and leaves no note sounding") {
  const JackServer jack;
  const Monitor monitor("monitor");
  Show show(
      "music = {tempo = 300, energy = 1}\noutput.a = {midi = 'Tarrean', connect = 'monitor', parts = "
      "'lead'}");
  REQUIRE(eventually([&] { return !monitor.notes().empty(); }));
  show.daemon.signal(SIGSTOP);
  std::this_thread::sleep_for(900ms);
  const std::size_t before = monitor.notes().size();
  show.daemon.signal(SIGCONT);
  REQUIRE(eventually([&] { return monitor.notes().size() > before + 8; }));
  show.end();
  CHECK(eventually([&] { return monitor.sounding().empty(); }));
  const auto notes = monitor.notes();
  CHECK(notes[before + 8].ms > notes[before].ms + 20);
}

TEST_CASE("past 4,096 messages at a MIDI input the newest are dropped, and the loss is told") {
  const JackServer jack;
  const JackTool flood({"jack_midiseq", "flood", "48", "0", "60", "10", "20", "62", "10"});
  boost::asio::io_context io;
  int heard = 0, losses = 0;
  const MidiInput input(io, {"busy", "flood:out", MidiSystem::jack},
                        {[&](const MidiMessage&, Clock::Point) { ++heard; }, [&] { ++losses; }});
  REQUIRE(eventually([] { return count_of("flood:out", jack_ports({"-c", "busy"})) > 0; }));
  std::atomic<int> sent = 0;
  std::unique_ptr<MidiEndpoint> counter;
  REQUIRE(eventually([&] {
    if (!counter) counter = open_jack_endpoint("counter", [&](const MidiMessage&, Clock::Point) { ++sent; });
    return counter && counter->join("flood:out") && sent > 5000;
  }));
  io.run_one();
  CHECK(heard == 4096);
  CHECK(losses == 1);
}

TEST_CASE("past 4,096 messages for a frozen JACK server, the port is told to send its state again") {
  JackServer jack;
  for (const int messages : {4000, 5000}) {
    const auto port = open_jack_endpoint("keys", nullptr);
    REQUIRE(port);
    jack.process.signal(SIGSTOP);
    REQUIRE(eventually([&] { return port->check() == MidiEndpoint::Health::frozen; }));
    for (int count = 0; count < messages; ++count)
      port->send(MidiMessage::make(MidiMessage::controller, 0, 1, 64), std::chrono::steady_clock::now());
    jack.process.signal(SIGCONT);
    REQUIRE(eventually([&] { return port->check() == MidiEndpoint::Health::good; }));
    CHECK(port->connections().arrivals == int(messages > 4096));
  }
}

}  // namespace
}  // namespace tarrean
