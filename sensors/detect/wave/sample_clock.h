#pragma once

#include <algorithm>
#include <cmath>

namespace tarrean {

/// Recovers when samples were taken from when they arrived. Packets and buffers only ever add delay, so the
/// clock ticks at the mean rate and leans on the earliest arrivals. Even timestamps pass unchanged.
class SampleClock {
 public:
  double place(double arrival) {
    const double wait = arrival - arrival_;
    arrival_ = arrival;
    if (wait > longest_wait) {
      *this = {};
      return arrival_ = time_ = arrival;
    }
    ++in_packet_;
    if (wait > 0.5 * period_) {
      begin_packet(wait);
    } else {
      seconds_ += wait;
    }
    time_ = std::min(time_ + period_, arrival);
    least_lag_ = std::min(least_lag_, arrival - time_);
    return time_;
  }

 private:
  static constexpr double longest_wait = 3;  // seconds; more is a new stream
  static constexpr double rate_memory = 10;  // seconds
  static constexpr int packets_to_judge = 6;

  void begin_packet(double wait) {
    const double kept = 1 - wait / rate_memory;
    seconds_ = kept * seconds_ + wait;
    samples_ = kept * samples_ + in_packet_;
    in_packet_ = 0;
    period_ = seconds_ / samples_;
    if (++packets_ < packets_to_judge) return;
    // A lag that several packets in a row never made up is lost samples, not delay.
    time_ += least_lag_;
    least_lag_ = HUGE_VAL;
    packets_ = 0;
  }

  double arrival_ = -HUGE_VAL, time_ = 0, period_ = 0;
  double seconds_ = 0, samples_ = 0, least_lag_ = HUGE_VAL;
  int in_packet_ = 0, packets_ = 0;
};

}  // namespace tarrean
