// A knob, a switch or a number that another program worked out. Zero, jumps and stillness are all
// its right, so only what is no number is refused.

#include "sensors/detect/detectors.h"
#include "sensors/detect/report.h"

namespace tarrean {
namespace {

class ValueDetector final : public Detector {
 public:
  void push(const Sample& sample, std::vector<Reading>& readings) override {
    const Report report(sample.time, readings);
    const bool is_number = std::isfinite(sample.values[0]);
    quality_.show(is_number ? 1 : 0, report);
    if (is_number) report.level(Signal::value, sample.values[0]);
  }

 private:
  QualityGauge quality_;
};

}  // namespace

std::unique_ptr<Detector> make_value_detector() { return std::make_unique<ValueDetector>(); }

}  // namespace tarrean
