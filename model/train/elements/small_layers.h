#pragma once

#include "model/train/parameters.h"
#include "model/words/random.h"

namespace tarrean {

// The layers of the pulse and chord networks, in LibTorch, under the names that model/recurrent/ reads.
// Sequences are [steps, batch, width], and start from a state of zeros.

enum class Recurrence { plain, lstm };

void add_linear(Tensors& weights, const std::string& name, int inputs, int outputs, Random& random,
                double gain = 1);
at::Tensor apply_linear(const Parameters& parameters, const std::string& name, const at::Tensor& input);

void add_recurrent(Tensors& weights, const std::string& name, Recurrence recurrence, int inputs, int units,
                   Random& random);
/// The shapes of the weights tell which recurrence it is.
at::Tensor apply_recurrent(const Parameters& parameters, const std::string& name, const at::Tensor& input);

/// One layer named "recurrent", and one named "heads.out" on top of it.
Tensors one_layer_weights(Recurrence recurrence, int inputs, int units, int outputs, std::uint64_t seed);
at::Tensor one_layer_logits(const Parameters& parameters, const at::Tensor& input);

}  // namespace tarrean
