#include "sensors/profile/arrival_clock.h"

#include <algorithm>
#include <cmath>

namespace tarrean {
namespace {

// All in seconds.
constexpr double widest_spread = 0.1;   // between samples of unknown pace
constexpr double catching_up = 2;       // time constant with which lateness is made up
constexpr double pause_known_rate = 1;  // lateness beyond this is a pause, not jitter
constexpr double pause_learned_rate = 0.3;
constexpr double rate_memory = 10;

constexpr double most_stretch = 0.02;  // of a known period; a ceramic resonator is off by 0.5%

double total_periods(std::span<const Untimed> samples) {
  double total = 0;
  for (const Untimed& untimed : samples) total += untimed.periods;
  return total;
}

}  // namespace

void ArrivalClock::spread(std::span<Untimed> samples, Instant now) {
  lay_out(samples, now - from_seconds(widest_spread * total_periods(samples)), now);
}

void ArrivalClock::pace(std::span<Untimed> samples, Instant now, std::optional<double> rate) {
  const double periods = total_periods(samples);
  const double length = periods * (rate ? 1 / *rate : learn_period(periods, now));
  const double late = to_seconds(now - last_time_) - length;
  if (!running_ || late < 0 || late > (rate ? pause_known_rate : pause_learned_rate)) {
    lay_out(samples, now - from_seconds(length), now);
  } else {
    const double made_up = std::min(late * length / catching_up, rate ? most_stretch * length : late);
    lay_out(samples, last_time_, std::min(now, last_time_ + from_seconds(length + made_up)));
  }
  running_ = true;
}

void ArrivalClock::chain(std::span<Untimed> samples, Instant now) {
  Instant time = now;
  for (auto untimed = samples.rbegin(); untimed != samples.rend(); ++untimed) {
    untimed->sample.time = std::max(time, last_time_);
    const double interval = untimed->sample.values[0];
    const double seconds = interval > 10 ? interval / 1000 : interval;
    if (seconds > 0 && seconds < 10) time -= from_seconds(seconds);
  }
  last_time_ = std::max(now, last_time_);
}

double ArrivalClock::learn_period(double periods, Instant now) {
  if (running_) {
    const double expected = periods * seconds_heard_ / periods_heard_;
    const double gap = to_seconds(now - last_arrival_);
    // A pause says little of the rate. It is capped, not left out, so that a slow sender is learned too.
    const double heard = std::min(gap, 2 * expected + pause_learned_rate);
    const double fading = std::exp(-heard / rate_memory);
    seconds_heard_ = seconds_heard_ * fading + heard;
    periods_heard_ = periods_heard_ * fading + periods;
  }
  last_arrival_ = now;
  return seconds_heard_ / periods_heard_;
}

void ArrivalClock::lay_out(std::span<Untimed> samples, Instant start, Instant end) {
  start = std::max(start, last_time_);
  end = std::max(end, start);
  const double total = total_periods(samples);
  double passed = 0;
  for (Untimed& untimed : samples) {
    passed += untimed.periods;
    untimed.sample.time = std::max(start, end - from_seconds(to_seconds(end - start) * (1 - passed / total)));
  }
  last_time_ = end;
}

}  // namespace tarrean
