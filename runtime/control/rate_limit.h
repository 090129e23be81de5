#pragma once

#include <algorithm>

#include "base/time.h"

namespace tarrean {

/// Allows `burst` things at once, and `rate` a second from then on.
class RateLimit {
 public:
  RateLimit(double rate, double burst)
      : spacing_(from_seconds(1 / rate)), credit_(from_seconds(burst / rate)) {}

  bool allows(Instant now) {
    const Instant paid_until = std::max(paid_until_, now) + spacing_;
    if (paid_until > now + credit_) return false;
    paid_until_ = paid_until;
    return true;
  }

 private:
  Duration spacing_, credit_;
  Instant paid_until_{};
};

}  // namespace tarrean
