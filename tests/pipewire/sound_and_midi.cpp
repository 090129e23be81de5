#include "tests/pipewire/desktop.h"

namespace tarrean {
namespace {

const std::string lively = "music = {energy = 0.9, tempo = 200}\n";

bool sounds_on(const std::string& sink) {
  return eventually([&] { return Desktop::peak_at(sink) > 300; });
}

TEST_CASE("on PipeWire the stage's four MIDI ports all open, and it sounds" *
          doctest::skip(!has_pipewire())) {
  const Desktop desktop;
  // Without its last tables, whose ports may be taken.
  const std::string stage = read_file("configs/stage.toml", 1 << 16);
  const ScratchFolder folder;
  ChildProcess daemon(program({"run", folder.write("stage.toml", stage.substr(0, stage.find("[control]")))}));
  REQUIRE_MESSAGE(daemon.await("playing with seed"), daemon.output());
  for (const std::string port : {"Tarrean:out", "Tarrean keys:in", "Tarrean pads:in", "Tarrean sync:in"}) {
    CAPTURE(port);
    REQUIRE(eventually([&] { return count_of(port, jack_ports()) == 1; }));
  }
  CHECK(sounds_on("speakers"));
}

TEST_CASE("on PipeWire notes and clock go out, a late listener joins in step, and a knob comes in" *
          doctest::skip(!has_pipewire())) {
  const Desktop desktop;
  const Monitor first("first");
  Show show(lively + R"(
    output.a = {midi = "Tarrean", connect = "first", clock = true}
    midi.pads.connect = "pads"
    input.pad = {midi = "pads.note.36", kind = "value"}
    map = [{from = "pad.value", to = "cc.1", out = [0, 127]}])");
  const JackTool pads({"jack_midiseq", "pads", "4800", "0", "36", "2400"});
  REQUIRE(eventually([&] { return first.notes().size() > 8 && first.count({{0xB0, 1, 64}}) > 0; }));
  const Monitor late("late");
  output_of({"jack_connect", "Tarrean:out", "late:input"});
  REQUIRE(eventually([&] { return late.count({{MidiMessage::resume}}) == 1; }));
  show.end();
  check_joined_in_step(first, late);
  CHECK(first.sounding().empty());
}

TEST_CASE("on PipeWire a listed device sounds, and a missing one is waited for and never replaced" *
          doctest::skip(!has_pipewire())) {
  const Desktop desktop;
  CHECK(count_of("device = \"headphones\"", output_of(program({"devices"}))) == 1);
  CHECK(count_of("no sound device \"hedphones\"",
                 output_of(program({"run", "/dev/null", "--duration", "3s", "--set",
                                    "output.a={synth=true, device='hedphones'}"}))) == 1);

  Show show(lively + "output.a = {synth = true, device = 'headphones'}");
  CHECK(sounds_on("headphones"));
  CHECK(Desktop::peak_at("speakers") == 0);
  Desktop::unplug("headphones");
  REQUIRE(show.daemon.await("no sound device \"headphones\""));
  CHECK(Desktop::peak_at("speakers") == 0);
  Desktop::plug_in("headphones", 1000);
  CHECK(sounds_on("headphones"));
  show.end();
}

TEST_CASE("PipeWire without its session manager holds up nothing, and sounds once that has started" *
          doctest::skip(!has_pipewire())) {
  Desktop desktop(/*with_session_manager*/ false);
  const Monitor monitor("monitor");
  Show show(lively +
            "output.a = {synth = true}\n"
            "output.b = {midi = 'Tarrean', connect = 'monitor'}");
  CHECK(show.daemon.await("is WirePlumber running?"));
  CHECK(eventually([&] { return !monitor.notes().empty(); }));
  desktop.start_session_manager();
  CHECK(sounds_on("speakers"));
  show.end();
}

}  // namespace
}  // namespace tarrean
