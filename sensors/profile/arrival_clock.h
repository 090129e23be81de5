#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// A sample that has no time yet.
struct Untimed {
  Sample sample;
  double periods = 1;  // since the one before: more than 1 where some were lost
};

/// Gives times to samples that arrive together. Times never go back, and never lie after their arrival.
///
/// A steady stream runs on a flywheel: each sample follows the last by one period, whatever the transport's
/// jitter. An early arrival pulls the flywheel back, and lateness draws it slowly forward, so it follows the
/// drift of the sender's clock at about the shortest delay that the transport has shown.
class ArrivalClock {
 public:
  /// For a sender with a pace of its own: spread since the last arrival, and ending at this one.
  void spread(std::span<Untimed> samples, Instant now);

  /// For a steady stream. Without `rate`, it is learned from the arrivals.
  void pace(std::span<Untimed> samples, Instant now, std::optional<double> rate);

  /// For intervals between heartbeats: each is timed at the beat that ends it, and the last one now.
  void chain(std::span<Untimed> samples, Instant now);

  /// The stream starts again, so the next sample does not follow the last by a period.
  void restart() { running_ = false; }

 private:
  double learn_period(double periods, Instant now);
  void lay_out(std::span<Untimed> samples, Instant start, Instant end);

  bool running_ = false;
  Instant last_time_{};
  Instant last_arrival_{};
  double seconds_heard_ = 0.01;  // a fading sum of the time that...
  double periods_heard_ = 1;     // ...this many periods took
};

}  // namespace tarrean
