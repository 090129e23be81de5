#pragma once

#include "model/train/network.h"

namespace tarrean {

/// Muon (Jordan et al., 2024) for the layers' matrices, and Adam for tables, heads and vectors.
/// `state` starts empty. Gradients are clipped to a norm of 1. `step` counts from 1.
void update_parameters(Parameters& parameters, const Parameters& gradients, Parameters& state,
                       std::int64_t step, double pace, int threads);

}  // namespace tarrean
