#include "sensors/detect/detectors.h"
#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/report.h"

namespace tarrean {
namespace {

class AccelDetector final : public Detector {
 public:
  void push(const Sample& sample, std::vector<Reading>& readings) override {
    const Report report(sample.time, readings);
    const bool sound = std::isfinite(sample.values[0] + sample.values[1] + sample.values[2]);
    quality_.show(sound ? 1 : 0, report);
    if (!sound) return;
    const double weight = 1 - std::exp(2 * (last_ - report.now()));
    last_ = report.now();
    double power = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      gravity_[axis] += weight * (sample.values[axis] - gravity_[axis]);
      power += squared(sample.values[axis] - gravity_[axis]);
    }
    power_ += weight * (power - power_);
    if (tenth_.due(last_)) report.level(Signal::motion, std::sqrt(power_));
  }

 private:
  std::array<double, 3> gravity_{};
  double last_ = -HUGE_VAL, power_ = 0;
  Every tenth_{0.1};
  QualityGauge quality_;
};

}  // namespace

std::unique_ptr<Detector> make_accel_detector() { return std::make_unique<AccelDetector>(); }

}  // namespace tarrean
