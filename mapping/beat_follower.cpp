#include "mapping/beat_follower.h"

#include <algorithm>
#include <cmath>

namespace tarrean {

void BeatFollower::hear(Instant time, Instant /*known_at*/) {
  const double at = to_seconds(time);
  const double interval = at - last_.value_or(at);
  last_ = at;
  if (interval < 0.2 || interval > 2.5) return;
  period_ = period_ > 0 ? period_ + 0.2 * (interval - period_) : interval;
  beat_ = at - 0.5 * std::remainder(at - beat_, period_);
}

std::optional<double> BeatFollower::tempo(Instant now, double quarters) {
  if (period_ == 0) return std::nullopt;
  double quarter = period_;
  while (60 / quarter > settings_.fastest) quarter *= 2;
  while (60 / quarter < settings_.slowest) quarter /= 2;
  const double behind = std::remainder((to_seconds(now + settings_.latency) - beat_) / quarter - quarters, 1);
  return std::clamp(60 / quarter * (1 + 0.4 * behind), settings_.slowest, settings_.fastest);
}

}  // namespace tarrean
