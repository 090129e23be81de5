#pragma once

#include <span>

#include "sensors/signal.h"

namespace tarrean {

/// A sample that has no time yet.
struct Untimed {
  Sample sample;
  double periods = 1;  // since the one before: more than 1 where some were lost
};

/// Gives times to samples that arrive together. Times never go back, and never lie after their arrival.
class ArrivalClock {
 public:
  /// Where the rate is unknown: spread evenly since the last arrival, and ending at this one.
  void spread(std::span<Untimed> samples, Instant now);

  /// Where it is known, a flywheel: each sample follows the last by its periods, whatever the transport's
  /// jitter. An early arrival pulls it back and lateness draws it slowly forward, so it follows the drift of
  /// the sender's clock at about the shortest delay that the transport has shown.
  void pace(std::span<Untimed> samples, Instant now, double rate);

  /// For intervals between heartbeats: each is timed at the beat that ends it, and the last one now.
  void chain(std::span<Untimed> samples, Instant now);

  /// The stream starts again, so the next sample does not follow the last by a period.
  void restart() { running_ = false; }

 private:
  void lay_out(std::span<Untimed> samples, Instant start, Instant end);

  bool running_ = false;
  Instant last_time_{};
};

}  // namespace tarrean
