#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// Turns one person's samples into signals, causally and in bounded memory.
/// A sample that cannot be believed lowers `quality` and yields no other reading.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Appends what is now known. Times never go back, but may repeat, bunch or leave gaps.
  virtual void push(const Sample& sample, std::vector<Reading>& readings) = 0;
};

std::unique_ptr<Detector> make_detector(Kind kind);

/// The signals that a kind gives, `quality` among them.
std::span<const Signal> signals_of(Kind kind);

}  // namespace tarrean
