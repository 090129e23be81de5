#pragma once

#include <optional>

#include "mapping/control.h"
#include "sensors/signal.h"

namespace tarrean {

/// Where a signal lies for most people: what a map spans when it has `out` and no `in`.
Range usual_range(Signal signal);

/// Learns one person's own range of a signal. It starts narrow, around the first value, opens within seconds
/// to take in what is new, and closes over minutes on what is no longer reached.
class AutoRange {
 public:
  explicit AutoRange(Signal signal) : signal_(signal) {}

  Range learn(double value, Instant now);

  /// For the next visitor.
  void forget() { seen_.reset(); }

 private:
  Signal signal_;
  std::optional<Range> seen_;
  Instant learnt_at_{};
};

}  // namespace tarrean
