// Taps, pads, notes and claps. A sample above zero is a tap; the notes of a chord, a switch's bounce and a
// button that is sent again while it is held count once.

#include <algorithm>

#include "sensors/detect/detectors.h"
#include "sensors/detect/report.h"

namespace tarrean {
namespace {

class OnsetDetector final : public Detector {
 public:
  void push(const Sample& sample, std::vector<Reading>& readings) override {
    const Report report(sample.time, readings);
    const double now = report.now(), value = sample.values[0];
    if (!std::isfinite(value)) return quality_.show(0, report);

    const bool pressed = value > 0;
    if (now - last_sample_ > stream_gap) down_since_ = now;
    down_since_ = pressed ? std::min(down_since_, now) : HUGE_VAL;
    const bool held = value == last_value_ && now - last_sample_ <= stream_gap;
    last_sample_ = now;
    last_value_ = value;
    // A stream that never returns to zero is a waveform or a stuck switch.
    const bool stuck = now - down_since_ > longest_press;
    quality_.show(stuck ? 0 : 1, report);
    if (!pressed || held || stuck) return;

    hardest_ = std::max({1.0, value, hardest_ * forgetting});
    if (now - last_onset_ < chord_spread) return;
    last_onset_ = now;
    report.event(Signal::onset, now, value / hardest_);
  }

 private:
  static constexpr double chord_spread = 0.03, stream_gap = 0.03, longest_press = 2;  // seconds
  static constexpr double forgetting = 0.98;                                          // for each tap

  QualityGauge quality_;
  double last_sample_ = -HUGE_VAL, last_onset_ = -HUGE_VAL, down_since_ = HUGE_VAL;
  double last_value_ = 0, hardest_ = 1;
};

}  // namespace

std::unique_ptr<Detector> make_onset_detector() { return std::make_unique<OnsetDetector>(); }

}  // namespace tarrean
