#pragma once

#include <optional>

#include "sensors/detect/dsp/ring.h"

namespace tarrean {

/// Events a minute over a window that ends at the latest event.
class EventRate {
 public:
  explicit EventRate(double window_seconds) : window_(window_seconds) {}

  void add(double time) { times_.push(time); }
  void clear() { times_.clear(); }
  std::size_t count() const { return times_.size(); }

  std::optional<double> per_minute() const {
    if (times_.size() < 2) return std::nullopt;
    std::size_t oldest = 1;
    while (oldest + 1 < times_.size() && times_.ago(0) - times_.ago(oldest + 1) < window_) ++oldest;
    return 60 * static_cast<double>(oldest) / (times_.ago(0) - times_.ago(oldest));
  }

 private:
  double window_;
  Ring<double, 64> times_;
};

}  // namespace tarrean
