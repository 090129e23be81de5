#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapping/mapper.h"
#include "runtime/performance/sequencer.h"
#include "sensors/live/live_inputs.h"

namespace tarrean {

/// A performance at one moment, as plain values: all that a status line or a dashboard shows.
struct Status {
  enum class Health : std::uint8_t { waiting, good, doubted, lost };
  static constexpr std::array<std::string_view, 4> health_names{"waiting", "good", "doubted", "lost"};

  struct Input {
    std::string name;
    Kind kind = Kind::value;
    Health health = Health::waiting;
    bool simulated = false;
    double quality = 0;
    std::optional<Duration> age;        // of the last good sample
    std::vector<Reading> latest;        // one for each signal that has come
    std::optional<InputStatus> device;  // under `run`, for a live input
  };

  struct Map {
    std::string from;
    std::string to;
    std::optional<double> heard;
    Range in;
    ControlValue value;
    double weight = 0;
  };

  Instant now{};
  std::vector<Input> inputs;
  std::vector<Map> maps;
  std::vector<ControlState> controls;  // in the order of Control, and then the controllers
  bool locked = false;                 // to steps or heartbeats
  Playhead playhead;                   // tempo, bar, key and chord
};

}  // namespace tarrean
