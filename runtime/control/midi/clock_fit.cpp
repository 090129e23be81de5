#include "runtime/control/midi/clock_fit.h"

#include <algorithm>
#include <cmath>

namespace tarrean {
namespace {

constexpr std::size_t longest_fit = 240;
/// The jitter is what a line through so many clocks leaves, which a tempo ramp hardly bends.
constexpr std::size_t jitter_fit = 13;
constexpr double least_jitter = 0.1e-3;
/// In standard deviations.
constexpr double agreement = 2, doubt = 4;
/// Lines are compared this many clocks ahead, where the sequencer uses them.
constexpr double ahead = 2;
/// The misses are averaged over so many clocks, and count beyond so many of that mean's standard deviations.
constexpr double miss_memory = 48, miss_threshold = 2.5;
/// Of MIDI clock, from 600 to 10 quarter notes a minute.
constexpr double shortest_period = 60.0 / 24 / 600, longest_period = 60.0 / 24 / 10;

}  // namespace

/// Least squares. x counts clocks and y seconds, both from the latest.
struct ClockFit::Line {
  double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  void add(double at, double value) {
    n += 1, x += at, y += value;
    xx += at * at, xy += at * value, yy += value * value;
  }
  double spread() const { return xx - x * x / n; }
  double slope() const { return (xy - x * y / n) / spread(); }
  double at(double place, double with_slope) const { return y / n + with_slope * (place - x / n); }
  /// Of `at`, for unit jitter.
  double deviation(double place) const { return std::sqrt(1 / n + std::pow(place - x / n, 2) / spread()); }
  double variance() const { return (yy - y * y / n - slope() * slope() * spread()) / (n - 2); }
};

void ClockFit::restart() {
  points_.clear();
  doubted_.clear();
  mean_miss_ = 0;
  period_before_ = period_;
}

void ClockFit::add(Instant time) {
  const Point point{++index_, to_seconds(time)};
  latest_ += period_;
  if (!believe(point)) return;
  if (points_.size() > jitter_fit) {
    const double most = 3 * std::sqrt(variance_);
    mean_miss_ += (std::clamp(point.time - latest_, -most, most) - mean_miss_) / miss_memory;
  }
  points_.push_front(point);
  if (points_.size() > longest_fit) points_.resize(longest_fit);
  fit();
}

Instant ClockFit::latest() const {
  const double by_chance = miss_threshold * std::sqrt(variance_ / (2 * miss_memory));
  return from_seconds(latest_ + mean_miss_ - std::clamp(mean_miss_, -by_chance, by_chance));
}

bool ClockFit::believe(const Point& point) {
  const double bound = doubt * std::sqrt(variance_) + 5 * least_jitter;
  if (points_.size() >= jitter_fit && std::abs(point.time - latest_) > bound) {
    // Clocks that were held up arrive in a bunch. Those of a new tempo are evenly spaced.
    if (!doubted_.empty() && point.time - doubted_.back().time < period_ / 4) {
      doubted_.assign(1, point);
      if (point.time > latest_) return false;
    } else if (doubted_.size() < 2) {
      doubted_.push_back(point);
      return false;
    } else {
      for (const Point& earlier : doubted_) points_.push_front(earlier);
    }
  }
  doubted_.clear();
  return true;
}

void ClockFit::fit() {
  const Point newest = points_.front();
  const double jitter = std::max(least_jitter, std::sqrt(variance_));
  double low = -INFINITY, high = INFINITY;
  const auto take_if_agreed = [&](const Line& line, double slope, double deviation) {
    low = std::max(low, line.at(ahead, slope) - agreement * jitter * deviation);
    high = std::min(high, line.at(ahead, slope) + agreement * jitter * deviation);
    if (low > high) return;
    period_ = std::clamp(slope, shortest_period, longest_period);
    latest_ = newest.time + line.at(0, slope);
  };
  Line line;
  std::size_t next_length = 4;
  for (std::size_t length = 1; length <= points_.size(); ++length) {
    line.add(double(points_[length - 1].index - newest.index), points_[length - 1].time - newest.time);
    if (length == jitter_fit) {
      variances_seen_ = std::min(variances_seen_ + 1, 100);
      variance_ += (std::min(line.variance(), 4 * jitter * jitter) - variance_) / variances_seen_;
    }
    if (length < 2 || (length < next_length && length < points_.size())) continue;
    take_if_agreed(line, line.slope(), line.deviation(ahead));
    next_length = length * 3 / 2;
  }
  // A few clocks tell the tempo badly, and it is most often what it was.
  if (points_.size() < jitter_fit) take_if_agreed(line, period_before_, 1 / std::sqrt(line.n));
}

}  // namespace tarrean
