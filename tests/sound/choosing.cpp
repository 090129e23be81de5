#include "runtime/core/names.h"
#include "runtime/daemon/config.h"
#include "runtime/synth/catalogue.h"
#include "tests/sound/wav.h"
#include "tests/stage/jack_rig.h"
#include "tools/bench/sound_measures.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

int highest_of(const std::vector<std::int16_t>& samples) { return std::ranges::max(samples); }

TEST_CASE("--stems writes a file for each part that plays, and they add up to the mix") {
  const ScratchFolder folder;
  const auto generate = [&](const char* name, int status) {
    return output_of(
        program({"generate", "--bars", "2", "--seed", "1", "--set", "music={style='band', energy=0.9}",
                 "--set", "part.chords.level=0", "--stems", "-o", folder / name}),
        status);
  };
  generate("a.wav", 0);
  CHECK(!exists(folder.path() / "a-chords.wav"));
  std::vector<std::int16_t> rest = samples_of(folder / "a.wav");
  std::filesystem::remove(folder / "a.wav");
  int stems = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    const std::vector<std::int16_t> stem = samples_of(file);
    REQUIRE(stem.size() == rest.size());
    CHECK(highest_of(stem) > 100);
    std::ranges::transform(rest, stem, rest.begin(), std::minus());
    ++stems;
  }
  CHECK(stems >= 3);
  CHECK(highest_of(rest) <= 3);  // of rounding
  CHECK(count_of("--force", generate("a.wav", 2)) == 1);
  CHECK(count_of(".wav", generate("a.mid", 2)) > 0);
}

TEST_CASE("a part's speaker, in the file and in a scene, is a channel of the WAV file") {
  const ScratchFolder folder;
  const std::string config = folder.write(
      "a.toml",
      "music = {style = 'band', energy = 0.9}\npart.drums.speaker = 4\nscene.b.part.drums.speaker = [3, 5]");
  const auto highest = [&](const std::string& scene) {
    output_of(program({"render", config, "--set", "music.scene=" + scene, "--duration", "3s", "--force", "-o",
                       folder / "a.wav"}));
    std::string sounding;
    for (int channel = 0; channel < 5; ++channel)
      sounding += highest_of(samples_of(folder / "a.wav", channel, 5)) > 0 ? '#' : '.';
    return sounding;
  };
  CHECK(highest("none") == "##.#.");
  CHECK(highest("b") == "###.#");
}

TEST_CASE("on JACK a speaker is a port") {
  use_private_jack();
  const JackServer jack;
  Show show(
      "music = {style = 'band', energy = 0.9, tempo = 200}\npart.drums.speaker = 4\noutput.a = {synth = "
      "true, system = 'jack'}");
  REQUIRE(show.daemon.await("sounding through jack"));
  output_of({"jack_rec", "-f", show.folder / "heard.wav", "-d", "1", "-b", "16", "Tarrean sound:3",
             "Tarrean sound:4"});
  CHECK(highest_of(samples_of(show.folder / "heard.wav", 0, 2)) == 0);
  CHECK(highest_of(samples_of(show.folder / "heard.wav", 1, 2)) > 300);
  show.end();
}

TEST_CASE("an instrument can be copied, changed, heard and played, and a MIDI file gets its program") {
  const ScratchFolder folder;
  const std::string harp = output_of(program({"instruments", "Harp", "--toml"}));
  folder.write("mine.toml", harp);
  output_of(program({"instruments", folder / "mine.toml", "harp", "-o", folder / "samples"}));
  CHECK(highest_of(samples_of(folder / "samples/mine.wav")) > 1000);
  CHECK((samples_of(folder / "samples/mine.wav") == samples_of(folder / "samples/harp.wav")));

  const std::string config =
      folder.write("a.toml", "music.style = 'song'\npart.lead.instrument = 'mine.toml'");
  const auto sound = [&](const std::vector<std::string>& changes) {
    return record_sound(read_config(config, changes), 4s).samples;
  };
  CHECK((sound({}) == sound({"part.lead.instrument=harp"})));
  folder.write("mine.toml", harp + "transpose = 12\n");
  CHECK((sound({}) != sound({"part.lead.instrument=harp"})));
  output_of(program({"render", config, "--duration", "1s", "-o", folder / "a.mid"}));
  CHECK(count_of("Program_c, 0, 46", output_of({"midicsv", folder / "a.mid"})) == 1);

  folder.write("mine.toml", harp + "atack = 1\n");
  CHECK(count_of("did you mean \"attack\"", output_of(program({"check", config}), 2)) == 1);
  // Only the configuration can have a file opened.
  CHECK_THROWS_AS(synth::instrument_named(folder.write("other.toml", harp).string()), UserError);
}

TEST_CASE("instruments lists them all, and styles renders each style at rest and at full effort") {
  const std::string list = output_of(program({"instruments"}));
  for (const synth::Instrument& instrument : synth::own_instruments())
    CHECK(count_of(instrument.description, list) == 1);
  CHECK(count_of("74 flute", list) == 1);
  CHECK(count_of("did you mean \"warm pad\"", output_of(program({"instruments", "worm pad"}), 2)) == 1);

  const ScratchFolder folder;
  output_of(program({"styles", "--duration", "3s", "-o", folder / "new"}));
  for (const std::string style : shipped_styles) {
    CAPTURE(style);
    CHECK(count_of(style + " ", output_of(program({"styles"}))) >= 1);
    for (const char* state : {"rest", "effort"})
      CHECK(highest_of(samples_of(folder / fmt::format("new/{}-{}.wav", style, state))) > 300);
  }
}

}  // namespace
}  // namespace tarrean
