#pragma once

#include "runtime/core/settings.h"
#include "runtime/core/status.h"
#include "runtime/outputs/connection_state.h"
#include "runtime/web/editing/draft.h"
#include "sensors/live/live_inputs.h"

namespace tarrean {

/// All that the dashboard tells of one moment.
struct Snapshot {
  Status status;
  std::vector<ConnectionState> outputs;
  std::vector<Arrival> unused;
  std::size_t browsers = 0;
  std::chrono::local_seconds local_time{};
  std::optional<Instant> panicked_at;
  std::optional<Draft> draft;  // where editing is on
  std::string join_link;       // where an input has `join`
};

/// What the inputs did since the last snapshot.
struct Traces {
  /// The range of an input's samples over some 20 ms; of acceleration, its size.
  struct Stroke {
    std::size_t input;
    Instant time;
    double low, high;
  };
  /// An event that a detector found.
  struct Mark {
    std::size_t input;
    Instant time;
    Signal signal;
  };

  /// Past 512 of either, more are left out. A group's strokes are of its combined level.
  void add(std::size_t input, const InputSettings& settings, const Sample& sample);
  void add(std::size_t input, const InputSettings& settings, const Reading& reading);

  std::vector<Stroke> strokes;
  std::vector<Mark> marks;

 private:
  void stroke(std::size_t input, Instant time, double value);
};

}  // namespace tarrean
