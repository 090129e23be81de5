#pragma once

#include <span>

#include "model/weights/tensor_file.h"

namespace tarrean {

/// A tensor that a network has, and how it starts.
struct TensorSlot {
  std::string name;
  std::vector<std::int64_t> shape;  // a matrix is [outputs, inputs]
  double mean = 0;
  double spread = 0;
};

/// Throws UserError unless `weights` has exactly these tensors.
void check_slots(std::span<const TensorSlot> slots, const Tensors& weights);

Tensors fill_slots(std::span<const TensorSlot> slots, std::uint64_t seed);

}  // namespace tarrean
