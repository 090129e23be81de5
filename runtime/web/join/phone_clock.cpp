#include "runtime/web/join/phone_clock.h"

#include <algorithm>

namespace tarrean {

void PhoneClock::hear(Instant sent, Instant arrival) {
  using namespace std::chrono_literals;
  constexpr int drift_divisor = 4000;  // the offset may grow by 250 ppm; a phone's crystal is within 100
  constexpr Duration usual_jitter = 250ms, longest_burst = 3s;

  const Duration seen = arrival - sent;
  offset_ = offset_ ? std::min(seen, *offset_ + (arrival - arrival_) / drift_divisor) : seen;
  arrival_ = arrival;
  if (seen - *offset_ < usual_jitter) return delayed_.reset();
  // What a stall held up comes in one burst. A delay that lasts is a clock that stood still while its phone
  // slept.
  delayed_ =
      delayed_ ? Delayed{delayed_->since, std::min(delayed_->least_offset, seen)} : Delayed{arrival, seen};
  if (arrival - delayed_->since < longest_burst) return;
  offset_ = delayed_->least_offset;
  delayed_.reset();
}

Instant PhoneClock::ours(Instant on_phone) const { return std::min(on_phone + offset_.value(), arrival_); }

}  // namespace tarrean
