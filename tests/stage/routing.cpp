#include <utility>

#include "base/platform/guarded_priority.h"
#include "runtime/core/sequencer.h"
#include "runtime/daemon/config.h"
#include "runtime/outputs/output_thread.h"
#include "runtime/outputs/routed_output.h"
#include "tests/daemon/rig.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;
using Messages = std::vector<MidiMessage>;

Routing routing_of(const std::string& keys) {
  return read_config({}, {"output.a={midi='a', " + keys + "}", "input.a={kind='ppg', simulate=true}",
                          "voice={ann={from='a.beat', channel=7}, ben={from='a.beat', channel=8}}"})
      .outputs[0]
      .routing;
}

struct Cable final : RoutedOutput {
  using RoutedOutput::RoutedOutput;

  void send(const MidiMessage& message) override {
    const std::scoped_lock pass(blocked);
    sent.push_back(message);
    sent_at = std::chrono::steady_clock::now();
  }
  Messages pass(const Messages& messages) {
    for (const MidiMessage& message : messages) play({.what = message});
    return std::exchange(sent, {});
  }

  std::mutex blocked;
  Messages sent;
  Clock::Point sent_at;
};

TEST_CASE("parts go to their channels, and one that is muted while it plays ends its notes") {
  Cable cable(routing_of("parts=['lead', 'bass'], channels={bass=5}"));
  CHECK(cable.pass({{0xC1, 33}, {0x91, 40, 80}, {0x92, 50, 80}, {0x90, 60, 80}}) ==
        Messages{{0xC4, 33}, {0x94, 40, 80}, {0x90, 60, 80}});
  cable.reroute(routing_of("mute='bass', channels={bass=5}"));
  CHECK(cable.pass({{0x81, 40, 64}, {0x82, 50, 64}, {0xC1, 34}, {0x80, 60, 64}}) ==
        Messages{{0x84, 40, 64}, {0xB4, 64, 0}, {0xB4, 66, 0}, {0x80, 60, 64}});
  cable.reroute(routing_of("channels={bass=5}"));
  CHECK(cable.pass({{0x91, 40, 80}}) == Messages{{0xC4, 34}, {0x94, 40, 80}});
}

TEST_CASE("voices keep their channels, unless they are left out or all goes to one") {
  Cable cable(routing_of("channels={bass=5}"));
  const Messages voice{{0xC6, 12}, {0x96, 48, 80}};
  CHECK(cable.pass(voice) == voice);
  cable.reroute(routing_of("mute='voices', channels={bass=5}"));
  CHECK(cable.pass({{0x96, 50, 80}}) == Messages{{0x86, 48, 64}, {0xB6, 64, 0}, {0xB6, 66, 0}});
  CHECK(Cable(routing_of("parts='lead'")).pass(voice).empty());
  CHECK(Cable(routing_of("parts='voices', channels=2")).pass(voice) == Messages{{0xC1, 12}, {0x91, 48, 80}});
}

TEST_CASE("each voice is routed by its name") {
  const Messages both{{0x96, 48, 80}, {0x97, 50, 80}};
  CHECK(Cable(routing_of("parts=['lead', 'Ben']")).pass(both) == Messages{{0x97, 50, 80}});
  CHECK(Cable(routing_of("parts='voices', mute='ben'")).pass(both) == Messages{{0x96, 48, 80}});
  CHECK(Cable(routing_of("channels={ben=12, voices=11}")).pass(both) ==
        Messages{{0x9A, 48, 80}, {0x9B, 50, 80}});
  CHECK_THROWS_WITH(routing_of("mute='anne'"), doctest::Contains("did you mean \"ann\""));
}

TEST_CASE("parts that share a channel end a pitch when the last of them does") {
  Cable cable(routing_of("channels=3, programs=false"));
  CHECK(
      cable.pass({{0xC0, 1}, {0xB0, 7, 90}, {0xB1, 7, 90}, {0x90, 60, 80}, {0x91, 60, 70}, {0x80, 60, 64}}) ==
      Messages{{0xB2, 7, 90}, {0x92, 60, 80}, {0x82, 60, 64}, {0x92, 60, 70}});
  CHECK(cable.pass({{0x81, 60, 64}}) == Messages{{0x82, 60, 64}});
}

TEST_CASE("a panic ends each sounding note by name, and reaches all 16 channels of any routing") {
  Cable cable(routing_of("parts='lead', channels=12"));
  Sequencer sequencer(cable);
  sequencer.cue({.notes = {{Ticks{0}, quarter_note}}});
  sequencer.advance(0s);
  cable.sent.clear();
  sequencer.panic(1ms);
  CHECK(cable.sent.front() == MidiMessage{{0x8B, 60, 64}});
  for (int channel = 0; channel < 16; ++channel) {
    for (const int controller : {64, 120, 123})
      CHECK(std::ranges::count(cable.sent, MidiMessage::make(MidiMessage::controller, channel, controller)) >
            0);
  }
}

TEST_CASE("an output's delay holds its events back, and loses none at the end") {
  const auto cable = std::make_shared<Cable>(Routing());
  const Clock::Point began = std::chrono::steady_clock::now();
  {
    OutputThread thread(cable, Priority::ordinary, 1min);
    thread.set_delay(80ms);
    thread.play({.what = MidiMessage{{0xB0, 1, 2}}});
  }
  CHECK(cable->sent == Messages{{0xB0, 1, 2}});
  CHECK(cable->sent_at - began >= 80ms);
}

TEST_CASE("an output that was held up plays no burst of late notes") {
  const auto cable = std::make_shared<Cable>(Routing());
  {
    OutputThread thread(cable, Priority::ordinary, 1min);
    const std::scoped_lock hang(cable->blocked);
    for (const MidiMessage& message : Messages{{0xC0, 1}, {0x90, 60, 80}, {0x80, 60, 64}, {0xB0, 7, 9}})
      thread.play({.what = message});
    std::this_thread::sleep_for(200ms);
  }
  CHECK(cable->sent == Messages{{0xC0, 1}, {0xB0, 7, 9}});
}

int policy() { return sched_getscheduler(0) & ~SCHED_RESET_ON_FORK; }

bool can_take_priority() {
  bool granted = false;
  const sched_param level{4};
  std::thread([&] { granted = sched_setscheduler(0, SCHED_FIFO, &level) == 0; }).join();
  return granted && policy() == SCHED_OTHER;
}

TEST_CASE("the thread that reads sensors loses real-time priority while it is flooded" *
          doctest::skip(!can_take_priority())) {
  const GuardedPriority priority;
  REQUIRE(policy() == SCHED_FIFO);
  std::thread([&] { CHECK(policy() == SCHED_OTHER); }).join();
  for (const Clock clock; policy() == SCHED_FIFO && clock.now() < 900ms;) continue;
  CHECK(policy() == SCHED_OTHER);
}

TEST_CASE("a mistake in a stage table is refused with its cure") {
  const auto refusal = [](std::vector<std::string> changes) -> std::string {
    try {
      read_config({}, changes);
    } catch (const std::exception& error) {
      return error.what();
    }
    return "accepted";
  };
  std::vector<std::string> too_many;
  for (int port = 0; port <= 16; ++port) too_many.push_back(fmt::format("midi.p{}={{}}", port));
  for (const auto& [changes, cure] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"output.a={midi='a', channels={led=1}}"}, "\"lead\""},
           {{"output.a={midi='a', channels=0}"}, "16"},
           {{"output.a={midi='a', latency='1s'}"}, "0.15"},
           {{"output.a={record='a.wav'}"}, ".mid"},
           {{"output.a={record='a.mid', keep=0}"}, "10000"},
           {{"midi.keys={}", "input.a={midi='cc.1'}"}, "\"keys.cc.74\""},
           {{"midi.keys={}", "input.a={midi='keys.cc.128'}"}, "0 to 127"},
           {{"midi.a={clock=true}", "midi.b={clock=true}"}, "only one clock"},
           {too_many, "limit of 16"}}) {
    const std::string said = refusal(changes);
    CHECK_MESSAGE(count_of(cure, said) > 0, said);
  }
}

}  // namespace
}  // namespace tarrean
