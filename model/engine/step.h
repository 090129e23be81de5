#pragma once

#include "model/engine/engine.h"

namespace tarrean {

/// Hands `engine` TARREAN's decode step, with all that depends on no word worked into the weights.
/// `weights` must pass `check_weights`.
void build_step(const NetworkSizes& sizes, const Tensors& weights, Engine& engine);

}  // namespace tarrean
