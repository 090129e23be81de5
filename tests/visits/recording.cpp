#include <sndfile.h>
#include <sys/resource.h>

#include <future>

#include "runtime/core/status.h"
#include "runtime/outputs/visits/visit_recorder.h"
#include "tests/operate/installation_rig.h"

namespace tarrean {
namespace {

/// A recorder on a simulated clock, which hears a note each half second, a semitone higher each second.
struct Studio {
  void play_until(Instant end, bool is_there) {
    // On a thread of its own, as the recorder moves its thread to the background for good.
    std::async(std::launch::async, [&] {
      for (; status.now < end; status.now += 500ms) {
        const Ticks position = quarter_note * (status.now / 500ms);
        const int pitch = 40 + int(status.now / 1s);
        cutter.watch({.gap = 5s}, is_there, status.now);
        status.visits = cutter.recent();
        recorder.show_status(status);
        recorder.play({status.now, position, MidiMessage::make(MidiMessage::note_on, 0, pitch, 100), 250ms});
        recorder.play(
            {status.now + 250ms, position + Ticks{240}, MidiMessage::make(MidiMessage::note_off, 0, pitch)});
        do recorder.poll();
        while (recorder.poll_period() == 0s);
        if (const auto shown = store.shown(); shown && (ids.empty() || ids.back() != shown->id))
          ids.push_back(shown->id);
      }
    }).get();
  }

  /// The length in seconds, and the peak.
  std::pair<double, float> sound_of(const std::string& id) const {
    SF_INFO format{};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
        sf_open((store.folder_of(id) / "music.mp3").c_str(), SFM_READ, &format), sf_close);
    REQUIRE(file);
    std::vector<float> samples(std::size_t(30 * 2 * usual_sound_rate));
    const auto count = double(sf_read_float(file.get(), samples.data(), std::ssize(samples)));
    return {count / format.channels / format.samplerate, std::ranges::max(samples)};
  }

  ScratchFolder folder;
  VisitRecorder recorder{{.folder = folder / "visits"}, {{.soundfont = ""}, 0xffff}};
  const VisitStore& store = *recorder.store();
  VisitCutter cutter;
  Status status;
  std::vector<std::string> ids;
};

TEST_CASE("a visit's files hold its own music, with a pause in it, and none from before or after") {
  Studio studio;
  studio.play_until(2s, false);
  studio.play_until(5s, true);
  studio.play_until(8s, false);
  REQUIRE(studio.ids.size() == 1);
  const std::string id = studio.ids[0];
  CHECK(studio.sound_of(id).first == doctest::Approx(2.5).epsilon(0.06));
  studio.play_until(10500ms, true);
  studio.play_until(17s, false);

  CHECK(studio.store.find(id).value_or(VisitPage()).finished);
  const auto [seconds, peak] = studio.sound_of(id);
  CHECK(seconds == doctest::Approx(8 + 2).epsilon(0.01));
  CHECK(peak > 0.02);
  const auto folder = studio.store.folder_of(id);
  CHECK(double(file_size(folder / "music.mp3")) ==
        doctest::Approx(10 * Mp3File::bytes_a_second).epsilon(0.02));
  check_complete_take(folder / "music.mid");
  const std::string rows = output_of({"midicsv", folder / "music.mid"});
  for (int pitch = 40; pitch < 57; ++pitch)
    CHECK(count_of(fmt::format("Note_on_c, 0, {},", pitch), rows) == (pitch >= 42 && pitch < 50 ? 2 : 0));
  CHECK(count_of("<path", read_file(folder / "picture.svg", 1 << 20)) == 16);

  studio.play_until(19s, true);
  studio.recorder.play({.what = End{}});
  REQUIRE(studio.ids.size() == 2);
  CHECK(studio.sound_of(studio.ids[1]).first == doctest::Approx(1.5 + 2).epsilon(0.02));
  CHECK(has(visit_days_csv(read_visit_days(studio.folder / "visits/days.toml")), ",2,10,5,8\n"));
}

TEST_CASE("the next visit takes a link off the kiosk, even while the recorder is held up") {
  Studio studio;
  studio.play_until(1s, true);
  CHECK(studio.store.shown());
  studio.status.visits.push_back({2, 1s, 1s});
  studio.recorder.show_status(studio.status);
  CHECK_FALSE(studio.store.shown());
}

TEST_CASE("a chord that is held when a visit begins is in its music") {
  Studio studio;
  studio.recorder.play({0s, {}, MidiMessage::make(MidiMessage::note_on, 2, 30, 100), 10s});
  studio.play_until(2s, false);
  studio.play_until(3s, true);
  studio.recorder.play({.what = End{}});
  CHECK(has(output_of({"midicsv", studio.store.folder_of(studio.ids.at(0)) / "music.mid"}),
            "Note_on_c, 2, 30,"));
}

TEST_CASE("no page begins on a disk that is nearly full") {
  Studio studio;
  studio.play_until(1500ms, true);
  studio.recorder.configure({.folder = studio.folder / "visits", .spare_bytes = UINT64_MAX}, {});
  studio.play_until(8s, false);
  CHECK(studio.store.shown());
  studio.play_until(9500ms, true);
  CHECK_FALSE(studio.store.shown());
  CHECK(has(studio.recorder.state(), "visits get no page"));
  CHECK(has(visit_days_csv(studio.store.days()), ",2,2,1,1\n"));
}

TEST_CASE("a full disk ends a visit's page, is told, and loses no count") {
  Studio studio;
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{20'000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  studio.play_until(4500ms, true);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  REQUIRE(studio.ids.size() == 1);
  CHECK(studio.recorder.in_trouble());
  CHECK(has(studio.recorder.state(), "music.mp3: cannot write"));
  CHECK_FALSE(has(studio.recorder.state(), studio.ids[0]));
  CHECK_FALSE(studio.store.shown());
  CHECK(studio.sound_of(studio.ids[0]).first > 1);

  studio.play_until(11s, false);
  studio.play_until(13500ms, true);
  CHECK(studio.ids.size() == 2);
  CHECK_FALSE(studio.recorder.in_trouble());
  CHECK(has(visit_days_csv(studio.store.days()), ",2,6,3,4\n"));
}

TEST_CASE("a picture and the events that wait for a visitor have their limits") {
  VisitPicture picture;
  for (std::size_t note = 0; note < VisitPicture::most_notes + 10; ++note)
    picture.add(note * 90ms, MidiMessage::make(MidiMessage::note_on, 0, int(note % 128), 64));
  const std::string svg = picture.svg(1h, "");
  CHECK(count_of("<path", svg) == VisitPicture::most_notes);
  CHECK(svg.size() < 4'000'000);

  Studio studio;
  studio.play_until(1s, true);
  for (std::size_t event = 0; event < VisitRecorder::most_waiting; ++event)
    studio.recorder.play({1s, quarter_note * 2, ChordName()});
  studio.play_until(2500ms, true);
  studio.recorder.play({.what = End{}});
  CHECK(studio.store.find(studio.ids[0]).value_or(VisitPage()).notes == 3);
}

}  // namespace
}  // namespace tarrean
