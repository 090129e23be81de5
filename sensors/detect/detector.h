#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sensors/detect/onset/predictor.h"
#include "sensors/signal.h"

namespace tarrean {

/// Turns one person's samples into signals, causally and in bounded memory.
/// A sample that cannot be believed lowers `quality` and yields no other reading.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Appends what is now known. Times never go back, but may repeat, bunch or leave gaps.
  virtual void push(const Sample& sample, std::vector<Reading>& readings) = 0;

  /// Appends what is known by `now` though no sample has come: the predictions that fall due. Call it every
  /// 10 ms or so. A sample that is stamped earlier may still follow.
  virtual void advance(Instant /*now*/, std::vector<Reading>& /*readings*/) {}
};

/// `pulse` and `next_onset` come only with a predictor, which the kinds `onset` and `accel` take.
std::unique_ptr<Detector> make_detector(Kind kind, std::unique_ptr<OnsetPredictor> predictor = nullptr);

/// The signals that a kind gives, `quality` among them.
std::span<const Signal> signals_of(Kind kind);

}  // namespace tarrean
