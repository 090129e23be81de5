#pragma once

#include "base/time.h"

namespace tarrean {

/// A gesture, tap or heartbeat that a map has taken to `accent`.
struct Strike {
  Instant time{};         // when it was heard; for a predicted event, when it will come
  double strength = 0.7;  // 0 to 1
  bool on_grid = false;   // the note waits for the next grid step
};

}  // namespace tarrean
