#pragma once

#include <optional>

#include "base/time.h"

namespace tarrean {

/// Turns a phone's times into ours. A network only ever adds delay, so the message that came soonest says how
/// far apart the two clocks are, and the jitter of the others changes nothing.
class PhoneClock {
 public:
  /// `sent` is on the phone's clock.
  void hear(Instant sent, Instant arrival);

  /// Call it after `hear`. No later than that message's arrival.
  Instant ours(Instant on_phone) const;

 private:
  /// Messages in a row that all seem late.
  struct Delayed {
    Instant since{};
    Duration least_offset{};
  };

  std::optional<Duration> offset_;  // our time less the phone's, with the shortest delay
  Instant arrival_{};
  std::optional<Delayed> delayed_;
};

}  // namespace tarrean
