#include <doctest/doctest.h>

#include "model/words/random.h"
#include "tests/pulse/listening.h"

namespace tarrean::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("steady taps from 60 to 200 a minute are foreseen from the sixth on") {
  for (int bpm = 60; bpm <= 200; bpm += 10) {
    CAPTURE(bpm);
    const Times taps = steady(bpm, 1, 21);
    const Heard heard = listen(taps_at(taps));
    CHECK(agreement(heard, Signal::next_onset, taps, taps[5], 0.02) == 1);
    // The pulse may take the quickest taps two to a beat.
    CHECK(agreement(heard, Signal::pulse, taps, taps[5], 0.03) >= (bpm <= 160 ? 1 : 0.64));
  }
}

TEST_CASE("the pulse goes on through missed taps, and past taps between the beats") {
  const Times beats = steady(108, 0, 40);
  Times taps;
  Random random(3);
  for (std::size_t beat = 0; beat < beats.size(); ++beat) {
    if (beat % 7 != 5) taps.push_back(beats[beat] + 0.02 + random.between(-0.02, 0.02));
    if (beat % 5 == 3) taps.push_back(beats[beat] + 0.02 + 30.0 / 108);
  }
  CHECK(agreement(listen(taps_at(taps)), Signal::pulse, beats, 5, 0.07) > 0.95);
}

TEST_CASE("the pulse follows a gradual change of pace, and a sudden one within six taps") {
  Times taps{0};
  for (double period = 0.75; period > 0.4; period *= 0.99) taps.push_back(taps.back() + period);
  CHECK(agreement(listen(taps_at(taps)), Signal::pulse, taps, 4, 0.05) == 1);

  const Times slower = steady(95, taps.back(), taps.back() + 20);
  taps.insert(taps.end(), slower.begin() + 1, slower.end());
  CHECK(agreement(listen(taps_at(taps)), Signal::pulse, taps, slower[6], 0.05) == 1);
}

TEST_CASE("a repeated uneven pattern is learned, where repeating the last interval is mostly wrong") {
  Times taps{0};
  for (int bar = 0; bar < 16; ++bar) {
    for (const double interval : {0.45, 0.15, 0.3, 0.6}) taps.push_back(taps.back() + interval);
  }
  CHECK(agreement(listen(taps_at(taps)), Signal::next_onset, taps, 6, 0.04) > 0.95);
}

TEST_CASE("predictions stop within 3 s of the last tap") {
  std::vector<Sample> taps = taps_at(steady(120, 0, 10.1));
  taps.push_back({60s, {0}});
  const Heard heard = listen(taps);
  CHECK(heard.of(Signal::pulse, 10.1, 13.1).size() >= 3);
  CHECK(heard.of(Signal::pulse, 13.1).empty());
  CHECK(heard.of(Signal::next_onset, 13.1).empty());
}

TEST_CASE("for any taps, each prediction is told 60 ms ahead from the past alone, however often one asks") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Sample> taps;
    for (Instant time = 24h * 30 * (seed % 2); taps.size() < 80;) {
      time += from_seconds(random.pick(std::array{0.0, 0.02, 0.1, 0.25, 0.5, 0.5, 0.5, 1.0, 4.0}) *
                           random.between(0.9, 1.1));
      taps.push_back({time, {random.pick(std::array{1.0, 1.0, 0.3, 127.0, 0.0, -1.0, 1e300, double(NAN)})}});
    }
    std::vector<Reading> polled;
    const auto detector = make_input_detector(Kind::onset, true);
    Instant now = taps[0].time;
    for (const Sample& tap : taps) {
      for (; now < tap.time; now += 10ms) detector->advance(now, polled);
      detector->push(tap, polled);
    }
    const std::vector<Reading> whole = listen(taps).readings;
    REQUIRE(polled.size() == whole.size());
    REQUIRE(std::ranges::is_sorted(whole, {}, [](const Reading& reading) { return reading.known_at; }));
    for (std::size_t i = 0; i < whole.size(); ++i) {
      REQUIRE((polled[i].signal == whole[i].signal && polled[i].time == whole[i].time));
      REQUIRE((whole[i].value >= 0 && whole[i].value <= 1.0001));
      if (is_predicted(whole[i].signal)) REQUIRE(whole[i].time - whole[i].known_at >= 60ms);
    }
  }
}

TEST_CASE("a chord, a bouncing switch and a held button are one onset each, and a release is none") {
  std::vector<Sample> samples{{1000ms, {90}}, {1008ms, {70}}, {1020ms, {64}}, {1400ms, {0}},
                              {2000ms, {90}}, {2003ms, {0}},  {2006ms, {90}}};
  for (Instant time = 3s; time < 3500ms; time += 20ms) samples.push_back({time, {45}});
  const std::vector<Reading> onsets = listen(samples).of(Signal::onset);
  CHECK(times_in(onsets) == Times{1, 2, 3});
  CHECK(onsets.back().value == doctest::Approx(0.5).epsilon(0.1));
}

TEST_CASE("a stream that never returns to zero is not taken for taps") {
  std::vector<Sample> samples;
  for (int i = 0; i < 1000; ++i) samples.push_back({10ms * i, {500.0 + i % 7}});
  const Heard heard = listen(samples);
  CHECK(heard.worst(Signal::quality, 0, 2.1) == 0);
  CHECK(heard.of(Signal::onset, 2.1).empty());
}

TEST_CASE("a dancer's accelerometer gives the pulse behind the movements") {
  const Times beats = steady(124, 2, 40);
  Heard heard;
  const auto detector = make_input_detector(Kind::accel, true);
  const Wave noise = hiss(0.05);
  for (int i = 0; i < 4000; ++i) {
    const double time = i / 100.0;
    double jolt = 0;
    for (std::size_t beat = 0; beat < beats.size(); ++beat)
      jolt += beat % 4 == 3 ? 0 : 12 * bump(time - beats[beat], 0.03);
    detector->push({from_seconds(time), {noise(time), noise(time), 9.81 + jolt}, 3}, heard.readings);
  }
  CHECK(agreement(heard, Signal::pulse, beats, 10, 0.07) > 0.95);
}

}  // namespace
}  // namespace tarrean::test
