#include "runtime/outputs/sound/sound_settings.h"
#include "tests/sound/wav.h"
#include "tests/stage/jack_rig.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

TEST_CASE("render writes the same WAV file twice, as long as was asked, and ending in silence") {
  const ScratchFolder folder;
  for (const char* name : {"a.wav", "b.WAV"}) {
    output_of(program({"render", "configs/demo.toml", "--duration", "4s", "-o", folder / name}));
  }
  const auto samples = samples_of(folder / "a.wav");
  CHECK(samples.size() == (4 + 2) * 48'000 * 2);
  CHECK(std::ranges::max(samples) > 300);
  CHECK(samples.back() == 0);
  CHECK(bool(samples == samples_of(folder / "b.WAV")));
}

TEST_CASE("a wrong soundfont, or too long a WAV file, is refused with its cure and leaves nothing") {
  const ScratchFolder folder, output;
  const auto refusal = [&](const std::string& soundfont, const std::string& duration) {
    return output_of(program({"render", "configs/demo.toml", "--duration", duration, "-o", output / "a.wav",
                              "--set", "output.speakers.soundfont=" + soundfont}),
                     2);
  };
  CHECK(count_of("no such soundfont", refusal(folder / "none.sf2", "1s")) == 1);
  CHECK(count_of(".sf2 or .sf3", refusal(folder.write("text.sf2", "not a soundfont"), "1s")) == 1);
  CHECK(count_of("6 hours", refusal(SoundSettings().soundfont, "7h")) == 1);
  CHECK(is_empty(output.path()));
}

TEST_CASE("the synthesiser waits for a JACK server, sounds through it, and outlives it") {
  use_private_jack();
  // With a MIDI port beside it, as libjack frees all of a dead server's clients when one of them opens anew.
  Show show(
      "music = {energy = 0.9, tempo = 200}\noutput.a = {synth = true, system = 'jack'}\n"
      "output.b = {midi = 'Tarrean', system = 'jack'}");
  REQUIRE(show.daemon.await("no sound device"));
  for (int round = 0; round < 2; ++round) {
    const JackServer jack;
    REQUIRE(eventually([] { return count_of("Tarrean sound:left", jack_ports()) == 1; }));
    output_of({"jack_rec", "-f", show.folder / "heard.wav", "-d", "1", "-b", "16", "Tarrean sound:left"});
    CHECK(std::ranges::max(samples_of(show.folder / "heard.wav")) > 300);
  }
  show.end();
}

TEST_CASE("so it does with a PulseAudio server" * doctest::skip(access("/usr/bin/pulseaudio", X_OK) != 0)) {
  const ScratchFolder folder;
  const std::string socket = folder / "socket", home = folder.path();
  setenv("PULSE_SERVER", ("unix:" + socket).c_str(), 1);
  Show show("output.a = {synth = true, system = 'pulseaudio'}");
  for (int round = 0; round < 2; ++round) {
    ChildProcess server({"env", "HOME=" + home, "XDG_RUNTIME_DIR=" + home,
                         "DBUS_SESSION_BUS_ADDRESS=unix:path=" + home + "/none", "pulseaudio", "-n",
                         "--disable-shm", "--use-pid-file=no", "--exit-idle-time=-1", "-L",
                         "module-null-sink", "-L",
                         "module-native-protocol-unix auth-anonymous=1 socket=" + socket});
    CHECK(eventually([] {
      ChildProcess list({"pactl", "list", "short", "sink-inputs"});
      return list.finish() == 0 && count_of("48000Hz", list.output()) == 1;
    }));
    server.signal(SIGKILL);
  }
  show.end();
}

TEST_CASE("a WAV file that is interrupted, even by kill -9, leaves nothing behind") {
  const ScratchFolder folder;
  ChildProcess render(program({"generate", "--bars", "100", "-o", folder / "a.wav"}));
  REQUIRE(eventually([&] {
    return count_of(folder.path().string(),
                    output_of({"sh", "-c", fmt::format("ls -l /proc/{}/fd; true", render.id())})) > 0;
  }));
  render.signal(SIGKILL);
  CHECK(render.finish() == 128 + SIGKILL);
  CHECK(is_empty(folder.path()));
}

}  // namespace
}  // namespace tarrean
