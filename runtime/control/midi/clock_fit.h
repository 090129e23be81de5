#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "base/time.h"

namespace tarrean {

/// Finds the even clock behind jittery times. It fits lines to the latest 4, 6, 9 ... clocks, and takes the
/// longest that agrees with all shorter ones, given the jitter that it has seen: a steady clock is averaged
/// over seconds, and a change of tempo is followed at once. A line lags behind a tempo that ramps, so the
/// mean of its recent misses is added, as far as jitter does not explain it.
class ClockFit {
 public:
  /// `period` stands until the clocks show another.
  explicit ClockFit(Duration period) : period_(to_seconds(period)) {}

  /// The clock after the last.
  void add(Instant time);

  /// The next clock may come at any time. The period and the jitter are remembered.
  void restart();

  /// When the last clock should have come.
  Instant latest() const;
  Duration period() const { return from_seconds(period_); }
  /// The last clock lay far off the line, and is not believed yet.
  bool in_doubt() const { return !doubted_.empty(); }

 private:
  struct Point {
    std::int64_t index;
    double time;  // seconds
  };
  struct Line;

  bool believe(const Point& point);
  void fit();

  std::deque<Point> points_;    // newest first
  std::vector<Point> doubted_;  // far off the line: held up on the way, or the first of a new tempo
  std::int64_t index_ = 0;
  double latest_ = 0;
  double mean_miss_ = 0;  // of the clocks against the line, in seconds
  double period_;
  double period_before_ = period_;  // the restart
  double variance_ = 2e-3 * 2e-3;   // of the jitter
  int variances_seen_ = 1;
};

}  // namespace tarrean
