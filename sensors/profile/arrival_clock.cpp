#include "sensors/profile/arrival_clock.h"

#include <algorithm>

namespace tarrean {
namespace {

// All in seconds.
constexpr double widest_spacing = 0.25;   // between samples of a batch; a longer wait was a pause
constexpr double guessed_spacing = 0.01;  // in the first batch after a pause
constexpr double catching_up = 2;         // time constant with which lateness is made up
constexpr double longest_jitter = 1;      // more lateness than this was a pause

constexpr double most_stretch = 0.02;  // of a known period; a ceramic resonator is off by 0.5%

double total_periods(std::span<const Untimed> samples) {
  double total = 0;
  for (const Untimed& untimed : samples) total += untimed.periods;
  return total;
}

}  // namespace

void ArrivalClock::spread(std::span<Untimed> samples, Instant now) {
  const double periods = total_periods(samples);
  const bool follows = running_ && to_seconds(now - last_time_) <= widest_spacing * periods;
  lay_out(samples, follows ? last_time_ : now - from_seconds(guessed_spacing * periods), now);
}

void ArrivalClock::pace(std::span<Untimed> samples, Instant now, double rate) {
  const double length = total_periods(samples) / rate;
  const double late = to_seconds(now - last_time_) - length;
  if (!running_ || late < 0 || late > longest_jitter) {
    lay_out(samples, now - from_seconds(std::min(length, to_seconds(now - last_time_))), now);
  } else {
    const double made_up = length * std::min(late / catching_up, most_stretch);
    lay_out(samples, last_time_, std::min(now, last_time_ + from_seconds(length + made_up)));
  }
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
  running_ = true;
}

}  // namespace tarrean
