#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// The [presence] table.
struct PresenceSettings {
  struct Witness {
    std::size_t input = 0;
    Signal signal = Signal::value;
  };

  std::vector<Witness> from;
  double above = 0.5;
  Duration wake_after = std::chrono::seconds(1);
  Duration empty_after = std::chrono::minutes(2);
  Duration frozen_after = std::chrono::hours(6);
  std::string empty;     // a scene
  std::string occupied;  // a scene; empty: none
};

/// The [recording] table, which bounds each input's `record`.
struct RecordingLimits {
  std::uint64_t most_bytes = 1'000'000'000;  // in all the numbered files of one name
  bool rolling = false;                      // the oldest of them makes room

  bool operator==(const RecordingLimits&) const = default;
};

}  // namespace tarrean
