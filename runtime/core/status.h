#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapping/hours.h"
#include "mapping/input_report.h"
#include "mapping/mapper.h"
#include "mapping/visit_cutter.h"
#include "runtime/core/sequencer.h"

namespace tarrean {

/// A performance at one moment, as plain values: all that a status line or a dashboard shows.
struct Status {
  using Input = InputReport;
  using Health = InputReport::Health;

  struct Map {
    std::string from;
    std::string to;
    std::optional<double> heard;
    Range in;
    ControlValue value;
    double weight = 0;
    std::size_t index = 0;  // among the plain maps, and then each scene's
  };

  /// A port that takes commands. Its counts are of messages, and its texts are safe to print.
  struct Port {
    std::string name;  // of its table
    std::string state;
    std::uint64_t good = 0;
    std::uint64_t ignored = 0;  // unreadable, to an unknown address, or out of range
    std::uint64_t refused = 0;  // from a sender who is not allowed, or for whom there is no room
    std::uint64_t lost = 0;     // overflowed
    std::string complaint;      // about a recent one that was ignored or refused
  };

  struct Streams {
    std::size_t open = 0;
    std::size_t limit = 0;
    std::uint64_t notes = 0;
    std::uint64_t late_notes = 0;  // not sent before their time
  };

  bool plays() const { return !silenced && controls[int(Control::playing)].number() > 0.5; }

  Instant now{};
  std::vector<Input> inputs;
  std::vector<Map> maps;               // those in force
  std::vector<ControlState> controls;  // in the order of Control, and then the controllers
  bool locked = false;                 // to steps or heartbeats
  Playhead playhead;                   // tempo, bar, key and chord
  std::string scene;                   // in force; the `scene` control names the one for the next bar line
  std::optional<Coach::Place> workout;
  Period period = Period::open;
  bool silenced = false;            // by the hours, whatever `playing` says
  std::optional<bool> occupied;     // with [presence]
  std::vector<std::string> frozen;  // the inputs that presence no longer believes
  std::vector<Visit> visits;        // the latest few, with [visits]
  std::vector<Port> ports;
  std::optional<Streams> streams;
};

}  // namespace tarrean
