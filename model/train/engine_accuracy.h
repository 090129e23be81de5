#pragma once

#include "model/engine/engine_weights.h"
#include "model/weights/model_file.h"

namespace tarrean {

/// The mean KL divergence of the engine's worst field from LibTorch's float32, in nats. It is taken over
/// three windows of the style's own music, which is what the engine will meet, with drafts cut back on the
/// way.
double engine_divergence(const ModelFile& model, const std::shared_ptr<const EngineWeights>& weights,
                         int style_slot);

}  // namespace tarrean
