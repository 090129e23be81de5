#pragma once

#include <cmath>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// Where a detector writes while it handles one sample. Detectors reckon in seconds.
class Report {
 public:
  Report(Instant now, std::vector<Reading>& readings) : now_(now), readings_(readings) {}

  double now() const { return to_seconds(now_); }

  void level(Signal signal, double value) const { readings_.push_back({signal, now_, now_, value}); }

  void event(Signal signal, double time, double value = 1) const {
    readings_.push_back({signal, std::min(from_seconds(time), now_), now_, value});
  }

 private:
  Instant now_;
  std::vector<Reading>& readings_;
};

/// Says when a repeated job is due.
class Every {
 public:
  explicit Every(double seconds) : seconds_(seconds) {}

  bool due(double now) {
    if (now < next_) return false;
    next_ = (std::floor(now / seconds_) + 1) * seconds_;
    return true;
  }

 private:
  double seconds_;
  double next_ = -HUGE_VAL;
};

/// Reports `quality` once a second, and at once when it moves far.
class QualityGauge {
 public:
  void show(double quality, const Report& report) {
    if (!second_.due(report.now()) && std::abs(quality - shown_) < 0.25) return;
    shown_ = quality;
    report.level(Signal::quality, quality);
  }

 private:
  Every second_{1};
  double shown_ = -1;
};

}  // namespace tarrean
