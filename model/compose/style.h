#pragma once

#include <memory>

#include "model/engine/engine_weights.h"
#include "model/weights/model_file.h"

namespace tarrean {

/// A network, and one of the manners in which it can play.
class Style {
 public:
  std::shared_ptr<const EngineWeights> weights;
  StyleInfo info;
};

}  // namespace tarrean
