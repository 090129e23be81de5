#pragma once

#include <cmath>
#include <fstream>
#include <functional>
#include <set>

#include "runtime/outputs/midi/connection.h"
#include "tests/daemon/rig.h"

namespace tarrean {

/// JACK's tools leave their server properly only on SIGINT.
struct JackTool : ChildProcess {
  using ChildProcess::ChildProcess;
  ~JackTool() {
    signal(SIGINT);
    finish(std::chrono::seconds(10));
  }
};

/// JACK's own monitor, listening on "NAME:input".
class Monitor {
 public:
  struct Heard : MidiMessage {
    double ms = 0;  // by the server's frames
  };

  explicit Monitor(const std::string& name)
      : process_({"sh", "-c", "exec stdbuf -oL jack_midi_dump -a \"$0\" >\"$1\"", name, folder_ / "dump"}) {
    eventually([&] { return count_of(name + ":input", jack_ports()) > 0; });
  }

  /// Those whose first byte, under `mask`, is `status`.
  std::vector<Heard> heard(int status = 0, int mask = 0) const {
    std::vector<Heard> messages;
    std::ifstream lines(folder_ / "dump");
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      unsigned frame = 0;
      Heard message;
      auto& [first, second, third] = message.bytes;
      if (std::sscanf(line.c_str(), "%u: %hhx %hhx %hhx", &frame, &first, &second, &third) < 2) continue;
      // The description that follows the bytes can begin with a hexadecimal letter.
      std::fill(message.bytes.begin() + long(message.size()), message.bytes.end(), 0);
      message.ms = frame / 48.0;
      if ((first & mask) == status) messages.push_back(message);
    }
    return messages;
  }
  std::vector<Heard> notes() const { return heard(MidiMessage::note_on, 0xF0); }
  long count(const MidiMessage& message) const {
    const std::vector<Heard> all = heard();
    return std::count(all.begin(), all.end(), message);
  }

  /// What would sound on an instrument that ignores All Notes Off.
  std::set<int> sounding() const {
    std::set<int> notes;
    for (const Heard& message : heard()) {
      if (message.type() == MidiMessage::note_on) notes.insert(message.channel() << 7 | message.number());
      if (message.type() == MidiMessage::note_off) notes.erase(message.channel() << 7 | message.number());
    }
    return notes;
  }

 private:
  ScratchFolder folder_;
  JackTool process_;
};

/// `late` was told the position that `first` had counted to since its Start, and `first` noticed nothing.
inline void check_joined_in_step(const Monitor& first, const Monitor& late) {
  CHECK(first.count({{MidiMessage::start}}) == 1);
  CHECK(first.count({{MidiMessage::resume}}) == 0);
  CHECK(first.heard(MidiMessage::song_position, 0xFF).empty());
  REQUIRE(eventually(
      [&] { return first.count({{MidiMessage::stop}}) == 1 && late.count({{MidiMessage::stop}}) == 2; }));
  const auto told = late.heard(0xF0, 0xF0);
  const auto position = std::ranges::find(told, 3U, &MidiMessage::size);
  REQUIRE(position != told.end());
  const long clocks_since = std::count(position, told.end(), MidiMessage{{MidiMessage::clock}});
  CHECK(6 * (position->number() + 128 * position->value()) + clocks_since ==
        first.count({{MidiMessage::clock}}));
}

/// A keyboard that the test plays, on the port "NAME:out".
class Controller {
 public:
  explicit Controller(const std::string& name) : connection_({.client = name, .system = MidiSystem::jack}) {
    REQUIRE(eventually([&] {
      return connection_.poll(), connection_.endpoint() && connection_.endpoint()->connections().present > 0;
    }));
  }
  void send(const MidiMessage& message) {
    connection_.endpoint()->send(message, std::chrono::steady_clock::now());
  }

 private:
  MidiConnection connection_;
};

/// `tarrean run` on a configuration.
struct Show {
  explicit Show(const std::string& configuration)
      : daemon(program({"run", folder.write("show.toml", configuration), "--seed", "1"})) {
    REQUIRE_MESSAGE(daemon.await("playing with seed"), daemon.output());
  }
  void end() {
    daemon.signal(SIGTERM);
    CHECK_MESSAGE(daemon.finish() == 0, daemon.output());
  }

  ScratchFolder folder;
  ChildProcess daemon;
};

/// The median distance, in milliseconds, from each note to the nearest clock.
inline double distance_to_clocks(const std::vector<Monitor::Heard>& notes,
                                 const std::vector<Monitor::Heard>& clocks) {
  std::vector<double> distances;
  for (const auto& note : notes) {
    double nearest = INFINITY;
    for (const auto& clock : clocks) nearest = std::min(nearest, std::abs(note.ms - clock.ms));
    distances.push_back(nearest);
  }
  std::ranges::sort(distances);
  return distances.at(distances.size() / 2);
}

}  // namespace tarrean
