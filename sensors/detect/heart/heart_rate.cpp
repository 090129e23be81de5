// A heart rate that a watch or strap worked out. It passes unchanged, unless no heart could do it.

#include <optional>

#include "sensors/detect/detectors.h"
#include "sensors/detect/heart/limits.h"
#include "sensors/detect/report.h"

namespace tarrean {
namespace {

constexpr double believed_after = 3;  // seconds that a new level must last
/// Seconds of one exact value. A resting rate, rounded and averaged by a watch, can stand for a minute.
constexpr double frozen_after = 180;

struct Level {
  double bpm = 0;
  double since = 0;
  double last_seen = 0;

  bool can_reach(double other, double now) const {
    return std::abs(other - bpm) <= 12 + 4 * std::min(now - last_seen, 3.0);
  }
};

class HeartRateDetector final : public Detector {
 public:
  void push(const Sample& sample, std::vector<Reading>& readings) override {
    const Report report(sample.time, readings);
    const double bpm = sample.values[0];
    const bool believed = is_heart_rate(bpm) && believe(bpm, report.now());
    quality_.show(believed ? 1 : 0, report);
    if (believed) report.level(Signal::heart_rate, bpm);
  }

 private:
  bool believe(double bpm, double now) {
    if (level_ && !level_->can_reach(bpm, now)) {
      const bool goes_on = rival_ && rival_->can_reach(bpm, now);
      rival_ = Level{bpm, goes_on ? rival_->since : now, now};
      if (now - rival_->since < believed_after - 0.05) return false;  // a sender's 1 s is never exact
    }
    rival_.reset();
    level_ = Level{bpm, level_ && level_->bpm == bpm ? level_->since : now, now};
    return now - level_->since < frozen_after;
  }

  std::optional<Level> level_, rival_;
  QualityGauge quality_;
};

}  // namespace

std::unique_ptr<Detector> make_heart_rate_detector() { return std::make_unique<HeartRateDetector>(); }

}  // namespace tarrean
