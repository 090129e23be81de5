#include "runtime/web/join/room.h"

#include <fmt/format.h>

#include <complex>
#include <numbers>
#include <random>

#include "runtime/core/simulation.h"
#include "runtime/daemon/config.h"
#include "sensors/profile/group_by.h"
#include "tests/daemon/rig.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A room on a clock that the test sets.
struct Hall {
  explicit Hall(const std::vector<std::string>& kinds = {"accel", "heart_rate", "onset", "ppg", "rr"}) {
    for (const std::string& kind : kinds)
      changes.push_back(fmt::format("input.{0}={{kind='{0}', join=true}}", kind));
    room.configure(read_config({}, changes).inputs);
  }

  std::string new_pass() { return std::get<std::string>(room.enter(room.code(), "")); }
  Room::Line join() { return std::get<Room::Line>(room.connect(new_pass())); }
  /// With the phone's clock as ours.
  std::string say(const Room::Line& line, std::string_view more = "") {
    return room.hear(line, fmt::format(R"({{"at":{}{}}})", now / 1ms, more));
  }
  void tap(const Room::Line& line) { say(line, fmt::format(R"(,"taps":[[{},1]])", now / 1ms)); }

  std::vector<std::pair<std::size_t, Sample>> delivered() {
    std::vector<std::pair<std::size_t, Sample>> samples;
    room.deliver([&](std::size_t input, const Sample& sample) { samples.emplace_back(input, sample); });
    return samples;
  }
  InputStatus device(std::size_t input) const {
    std::vector<InputReport> inputs(kind_names.size());
    room.report(inputs);
    return inputs[input].device.value();
  }

  std::vector<std::string> changes{"web.listen=0"};
  Instant now = 10s;
  Room room{[this] { return now; }, [] {}};
};

bool is_refused(const auto& verdict, Room::Refusal why) {
  const auto* refusal = std::get_if<Room::Refusal>(&verdict);
  return refusal && *refusal == why;
}

TEST_CASE("a join link lasts five to ten minutes, and a pass until an hour after its phone was last heard") {
  using enum Room::Refusal;
  Hall hall;
  const std::string first = hall.room.code(), pass = hall.new_pass();
  for (const std::string& wrong : {std::string(), first.substr(1), first + "0", pass})
    CHECK(is_refused(hall.room.enter(wrong, first), expired));
  CHECK(is_refused(hall.room.connect(first), expired));
  hall.now = 10min - 1s;
  const std::string second = hall.room.code();
  CHECK(second != first);
  CHECK(std::get<std::string>(hall.room.enter(first, "")) != pass);
  hall.now = 10min;
  CHECK(is_refused(hall.room.enter(first, ""), expired));
  const std::string third = hall.room.code();
  hall.now = 20min;  // with nobody asking meanwhile
  CHECK(is_refused(hall.room.enter(third, ""), expired));

  for (int hour = 0; hour < 3; ++hour, hall.now += 59min) {
    CHECK(std::get<std::string>(hall.room.enter(first, pass)) == pass);
    CHECK(count_of(R"("name":"phone 1")", hall.say(std::get<Room::Line>(hall.room.connect(pass)))) == 1);
  }
  hall.now += 1min;
  CHECK(is_refused(hall.room.enter(first, pass), expired));
  hall.room.configure({});
  CHECK(hall.room.code().empty());
  CHECK(is_refused(hall.room.enter("", ""), closed));
}

TEST_CASE("a room holds 200 phones, and one that is idle or gone gives way") {
  Hall hall;
  const std::string latecomer = hall.new_pass();
  std::vector<Room::Line> lines;
  while (!hall.room.is_full()) lines.push_back(hall.join());
  CHECK(lines.size() == 200);
  CHECK(is_refused(hall.room.enter(hall.room.code(), ""), Room::Refusal::full));
  CHECK(is_refused(hall.room.connect(latecomer), Room::Refusal::full));

  const Room::Line before = lines[0];
  lines[0] = std::get<Room::Line>(hall.room.connect(before.pass));
  CHECK(hall.room.is_over(before));
  hall.tap(before);
  CHECK(hall.delivered().empty());

  for (const Instant end = hall.now + Room::longest_idling; hall.now < end; hall.now += 5s) {
    CHECK(is_refused(hall.room.connect(latecomer), Room::Refusal::full));
    for (const Room::Line& line : lines) &line == &lines[7] ? void(hall.say(line)) : hall.tap(line);
  }
  CHECK(std::holds_alternative<Room::Line>(hall.room.connect(latecomer)));
  CHECK(std::ranges::count_if(lines, [&](const auto& line) { return hall.room.is_over(line); }) == 1);
  CHECK(hall.room.is_over(lines[7]));
  hall.now += Room::longest_silence;
  CHECK(hall.room.is_over(lines[8]));
  CHECK(!hall.room.is_over(hall.join()));
}

TEST_CASE("passes are given out at a bounded rate, and those never used are forgotten first") {
  Hall hall;
  const Room::Line visitor = hall.join();
  hall.tap(visitor);
  const auto take_all = [&] {
    int count = 0;
    while (std::holds_alternative<std::string>(hall.room.enter(hall.room.code(), ""))) ++count;
    return count;
  };
  CHECK(take_all() == Room::newcomers_at_once - 1);
  hall.now += 1s;
  CHECK(take_all() == Room::newcomers_a_second);
  for (int round = 0; round < 4; ++round) {
    hall.now += 80s;
    take_all();
  }
  CHECK(hall.device(0).member_names->size() == Room::most_passes);
  CHECK(std::holds_alternative<Room::Line>(hall.room.connect(visitor.pass)));
}

TEST_CASE("a phone's readings and messages have a rate, and old readings are dropped") {
  Hall hall({"onset"});
  const Room::Line eager = hall.join(), calm = hall.join();
  for (int message = 0; message < 100; ++message, hall.now += 100ms) {
    hall.say(eager, fmt::format(R"(,"taps":[{}])",
                                fmt::join(std::vector(100, fmt::format("[{},1]", hall.now / 1ms)), ",")));
    hall.tap(calm);
  }
  const auto samples = hall.delivered();
  CHECK(std::ranges::count(samples, member_key("phone 2"),
                           [](const auto& each) { return each.second.member; }) == 100);
  CHECK(samples.size() - 100 == doctest::Approx(13 * Room::readings_a_second).epsilon(0.01));
  CHECK(hall.device(0).counts.good == samples.size());
  CHECK(hall.device(0).counts.lost == 10'100 - samples.size());

  hall.say(calm, fmt::format(R"(,"taps":[[{},1],[{},1]])", hall.now / 1ms - 2100, hall.now / 1ms - 1900));
  CHECK(hall.delivered().size() == 1);

  int messages = 0, answers = 0;
  for (; !hall.room.is_over(eager); ++messages) answers += !hall.say(eager).empty();
  CHECK(messages == 3 * Room::messages_a_second + 1);
  CHECK(answers == 1);
  CHECK(!hall.room.is_over(calm));
}

TEST_CASE("past 60,000 readings that wait for the music, a room counts the newer as lost") {
  Hall hall({"onset"});
  const std::string taps =
      fmt::format(R"(,"taps":[{}])", fmt::join(std::vector(100, fmt::format("[{},1]", hall.now / 1ms)), ","));
  for (int phone = 0; phone < 101; ++phone) {
    const Room::Line line = hall.join();
    for (int message = 0; message < 6; ++message) hall.say(line, taps);
  }
  CHECK(hall.delivered().size() == 60'000);
  CHECK(hall.device(0).counts.lost == 600);
  hall.tap(hall.join());
  CHECK(hall.delivered().size() == 1);
}

TEST_CASE("a phone's message is readings, whole and in range, or it is nothing") {
  Hall hall;
  const Room::Line line = hall.join();
  const std::vector wrong{"",
                          "[]",
                          "{}",
                          R"({"at":-1})",
                          R"({"at":1e300})",
                          R"({"at":"1"})",
                          R"({"panic":true})",
                          R"({"at":1,"set":"energy","value":1})",
                          R"({"at":1,"taps":[[1,1]],"edit":"save"})",
                          R"({"at":1,"taps":[1,1]})",
                          R"({"at":1,"taps":[[]]})",
                          R"({"at":1,"taps":[[1,2]]})",
                          R"({"at":1,"taps":[[1,1],[null,1]]})",
                          R"({"at":1,"motion":[[1,0,9.8]]})",
                          R"({"at":1,"motion":[[1,0,0,1e9]]})",
                          R"({"at":1,"camera":[[1,256]]})",
                          R"({"at":1,"strap":[[1,16,70,3]]})"};
  for (const char* text : wrong) hall.room.hear(line, text);
  CHECK(hall.delivered().empty());
  CHECK(hall.device(0).counts.bad == wrong.size());

  hall.say(line,
           R"(,"motion":[[9990,0.5,-1,9.75]],"camera":[[99000,140.25]],"strap":[[9900,22,120,0,2,0,1]])");
  std::vector<std::string> heard;
  for (const auto& [input, sample] : hall.delivered())
    heard.push_back(fmt::format("{} at {}: {}", input, sample.time / 1ms,
                                fmt::join(std::span(sample.values).first(sample.channels), " ")));
  CHECK(fmt::format("{}", fmt::join(heard, "; ")) ==
        "0 at 9990: 0.5 -1 9.75; 3 at 10000: 140.25; 1 at 9900: 120; 4 at 9650: 500; 4 at 9900: 250");
}

TEST_CASE("a phone's clock is followed through drift, jitter, a stall and a sleep") {
  for (const double drift : {-100e-6, 100e-6}) {
    std::mt19937 random(1);
    PhoneClock clock;
    Instant arrival{};
    double worst = 0;
    for (Instant now{}; now < 1h; now += 40ms) {
      const Duration slept = now > 30min ? 20s : 0s;
      const Instant sent = 5h + now + from_seconds(drift * to_seconds(now)) - slept;
      const Instant stall_ends = now > 10min && now < 10min + 8s ? 10min + 8s : 0s;
      arrival = std::max(
          {arrival, stall_ends, now + 2ms + from_seconds(std::exponential_distribution(1 / 0.04)(random))});
      clock.hear(sent, arrival);
      const bool is_settling = now < 10s || (now > 30min && now < 30min + 10s);
      if (!is_settling) worst = std::max(worst, std::abs(to_seconds(clock.ours(sent) - now)));
    }
    CHECK(worst < 0.010);
  }
}

/// How far a walker's footfalls lie from the beat: their mean place and their spread, in quarter notes.
std::pair<double, double> footfalls_against_beat(Duration jitter) {
  constexpr double step = 60.0 / 116;
  Hall hall({"accel"});
  hall.changes.emplace_back("map={from='accel.step', to='beat'}");
  Outputs nowhere;
  Simulation simulation(read_config({}, hall.changes), 1, nowhere);
  hall.now = {};
  const Room::Line line = hall.join();
  std::mt19937 random(1);
  std::complex<double> sum;
  int count = 0;
  for (Instant taken = 20ms; taken < 40s; taken += 20ms) {
    const double seconds = to_seconds(taken), on_phone = 7e6 + 1000.1 * seconds;
    hall.now = std::max(hall.now,
                        taken + from_seconds(to_seconds(jitter) * std::exponential_distribution()(random)));
    simulation.play_until(hall.now);
    const double bounce = 9.8 + 4 * std::cos(2 * std::numbers::pi * seconds / step);
    hall.room.hear(line, fmt::format(R"({{"at":{0},"motion":[[{0},0.3,0.5,{1}]]}})", on_phone, bounce));
    for (const auto& [input, sample] : hall.delivered()) simulation.hear(input, sample);
    if (taken < 20s) continue;
    const double quarters = simulation.playhead().timeline.quarters_at(hall.now);
    sum += std::polar(1.0, 2 * std::numbers::pi * (quarters - to_seconds(hall.now) / step));
    ++count;
  }
  CHECK(simulation.status().locked);
  CHECK(hall.device(0).counts.lost == 0);
  return {std::arg(sum) / (2 * std::numbers::pi),
          std::sqrt(-2 * std::log(std::abs(sum) / count)) / (2 * std::numbers::pi)};
}

TEST_CASE("network jitter does not move the beat from under a joined phone's steps") {
  const auto [place, spread] = footfalls_against_beat(0ms);
  const auto [jittery_place, jittery_spread] = footfalls_against_beat(40ms);
  CHECK(std::abs(jittery_place - place) < 0.02);
  CHECK(jittery_spread < spread + 0.01);
}

}  // namespace
}  // namespace tarrean
