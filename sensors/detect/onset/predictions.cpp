// Hands a detector's onsets to a predictor, and passes on what both say.

#include "sensors/detect/detectors.h"

namespace tarrean {
namespace {

class PredictingDetector final : public Detector {
 public:
  PredictingDetector(std::unique_ptr<Detector> detector, std::unique_ptr<OnsetPredictor> predictor)
      : detector_(std::move(detector)), predictor_(std::move(predictor)) {}

  void push(const Sample& sample, std::vector<Reading>& readings) override {
    advance(sample.time, readings);
    const std::size_t first = readings.size();
    detector_->push(sample, readings);
    for (std::size_t i = first; i < readings.size(); ++i) {
      if (readings[i].signal == Signal::onset) predictor_->hear(readings[i]);
    }
  }

  void advance(Instant now, std::vector<Reading>& readings) override { predictor_->advance(now, readings); }

 private:
  std::unique_ptr<Detector> detector_;
  std::unique_ptr<OnsetPredictor> predictor_;
};

}  // namespace

std::unique_ptr<Detector> with_predictions(std::unique_ptr<Detector> detector,
                                           std::unique_ptr<OnsetPredictor> predictor) {
  return std::make_unique<PredictingDetector>(std::move(detector), std::move(predictor));
}

}  // namespace tarrean
