#pragma once

#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// Foresees `pulse` and `next_onset`. It is a learned model, so runtime/ hands it in.
class OnsetPredictor {
 public:
  virtual ~OnsetPredictor() = default;

  /// An `onset`, which may be told some time after it happened. Call `advance` to its `known_at` first.
  virtual void hear(const Reading& onset) = 0;

  /// Appends the predictions that are made by `now`. Each is told once, and never taken back.
  virtual void advance(Instant now, std::vector<Reading>& readings) = 0;
};

}  // namespace tarrean
