#pragma once

#include <cmath>
#include <span>

namespace tarrean {

/// How well found events agree with true ones.
struct EventMatch {
  double pairs = 0, found = 0, truth = 0;

  double precision() const { return found > 0 ? pairs / found : 0; }
  double recall() const { return truth > 0 ? pairs / truth : 0; }
  double f_measure() const { return pairs > 0 ? 2 * pairs / (found + truth) : 0; }
};

/// Pairs events, each at most once, that lie within `tolerance` of each other. Both lists are in order.
inline EventMatch match_events(std::span<const double> found, std::span<const double> truth,
                               double tolerance) {
  EventMatch match{0, double(found.size()), double(truth.size())};
  for (auto ours = found.begin(), theirs = truth.begin(); ours != found.end() && theirs != truth.end();) {
    if (std::abs(*ours - *theirs) <= tolerance) {
      ++match.pairs, ++ours, ++theirs;
    } else {
      ++(*ours < *theirs ? ours : theirs);
    }
  }
  return match;
}

}  // namespace tarrean
