#pragma once

#include "base/platform/secret.h"
#include "base/text.h"
#include "base/time.h"

namespace tarrean {

/// The secret in the join link. It is shown for one period, and lets phones in for one more.
class JoinCode {
 public:
  static constexpr Duration period = std::chrono::minutes(5);

  const std::string& current(Instant now) {
    if (now / period != number_) {
      previous_ = now / period == number_ + 1 ? current_ : fresh();
      current_ = fresh();
      number_ = now / period;
    }
    return current_;
  }

  bool admits(std::string_view code, Instant now) {
    return same_secret(code, current(now)) || same_secret(code, previous_);
  }

 private:
  /// 48 bits keep a QR code coarse, and cannot be guessed in ten minutes.
  static std::string fresh() { return fresh_secret().substr(0, 12); }

  std::int64_t number_ = 0;  // of the period
  std::string current_ = fresh(), previous_ = fresh();
};

}  // namespace tarrean
