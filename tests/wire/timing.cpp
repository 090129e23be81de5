#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "tests/wire/offline_input.h"

using namespace tarrean;
using namespace std::chrono_literals;

namespace {

std::vector<Duration> gaps(const std::vector<Sample>& samples) {
  std::vector<Duration> all;
  for (std::size_t i = 1; i < samples.size(); ++i) all.push_back(samples[i].time - samples[i - 1].time);
  return all;
}

std::string numbered(std::initializer_list<int> numbers) {
  std::string lines = frame("#tarrean 1 rate=125 pulse");
  for (const int number : numbers) lines += frame(fmt::format("${},512", number));
  return lines;
}

const SourceSettings board{.serial = "board", .profile = "tarrean"};

}  // namespace

TEST_CASE("a batch is spread over the time since the last") {
  OfflineInput input({.profile = "emotibit"});
  input.packet(osc("/EmotiBit/0/PPG:GRN", {1}));
  input.now += 120ms;
  input.packet(osc("/EmotiBit/0/PPG:GRN", {2, 3, 4}));
  CHECK(gaps(input.samples) == std::vector<Duration>{40ms, 40ms, 40ms});
  CHECK(input.samples.back().time == input.now);
}

TEST_CASE("intervals that come together are timed at the beats that end them") {
  OfflineInput input({.kind = Kind::rr, .osc = "9000", .address = "/rr"});
  input.packet(osc("/rr", {500, 400, 0.25}));
  CHECK(gaps(input.samples) == std::vector<Duration>{400ms, 250ms});
}

TEST_CASE("lost samples are counted and leave their gap, also across the wrap") {
  OfflineInput input(board);
  input.text(numbered({65533, 65534, 1, 2}));
  CHECK(gaps(input.samples) == std::vector<Duration>{8ms, 24ms, 8ms});
  CHECK(input.counts().lost == 2);
}

TEST_CASE("a board that starts again has lost nothing") {
  OfflineInput input(board);
  input.text(numbered({4000, 4001}));
  input.now += 500ms;
  input.text(numbered({0, 1}));
  CHECK(input.counts().lost == 0);
  CHECK(input.samples.back().time == input.now);
}

TEST_CASE("a numbered stream keeps its true times through jitter and a clock that is off") {
  for (const double speed : {0.995, 1.0, 1.005}) {
    OfflineInput input(board);
    input.text(numbered({}));
    std::mt19937 random(3);
    const auto taken_at = [&](int number) { return 10s + from_seconds(number / (125 * speed)); };
    for (int number = 0; number < 125 * 30;) {
      std::string bunch;
      for (unsigned left = 1 + random() % 5; left > 0; --left)
        bunch += frame(fmt::format("${},512", number++));
      input.now = std::max(input.now, taken_at(number - 1) + from_seconds(random() % 30 / 1000.0));
      input.text(bunch);
    }
    double worst_error = 0, worst_gap_error = 0;
    for (int i = 125 * 5; i < std::ssize(input.samples); ++i) {
      worst_error = std::max(worst_error, std::abs(to_seconds(input.samples[i].time - taken_at(i))));
      const Duration second = input.samples[i].time - input.samples[i - 125].time;
      worst_gap_error = std::max(worst_gap_error, std::abs(to_seconds(second) - 1 / speed));
    }
    // By arrival alone, these would be 61 ms each.
    CHECK(worst_error < 0.015);
    CHECK(worst_gap_error < 0.015);
  }
}

TEST_CASE("times never go back nor pass the clock, whatever arrives") {
  std::mt19937 random(5);
  for (const auto& [kind, rate] :
       {std::pair{Kind::ecg, std::optional<double>{}}, {Kind::ecg, 250}, {Kind::ecg, 0.01}, {Kind::rr, {}}}) {
    OfflineInput input({.kind = kind, .osc = "9000", .address = "/x", .rate = rate});
    input.now = {};
    bool ahead = false;
    for (int round = 0; round < 500; ++round) {
      input.packet(osc("/x", std::vector<float>(1 + random() % 20, float(random() % 3000) - 500)));
      ahead |= input.samples.back().time > input.now;
      input.now += from_seconds(random() % 4 == 0 ? 0 : std::pow(10, random() % 50 / 10.0 - 4));
    }
    CHECK_FALSE(ahead);
    CHECK(input.samples.front().time >= 0s);
    CHECK(std::ranges::is_sorted(input.samples, {}, &Sample::time));
  }
}
