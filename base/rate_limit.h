#pragma once

#include <algorithm>

#include "base/time.h"

namespace tarrean {

/// Allows a burst of something, and from then on one in each period: a token bucket.
class RateLimit {
 public:
  RateLimit(int burst, Duration period) : reach_(period * (burst - 1)), period_(period) {}

  bool allows(Instant now) {
    if (spent_until_ > now + reach_) return false;
    spent_until_ = std::max(spent_until_, now) + period_;
    return true;
  }

 private:
  Duration reach_;
  Duration period_;
  Instant spent_until_{};
};

}  // namespace tarrean
