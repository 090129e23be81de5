#pragma once

#include <span>
#include <string>

#include "model/engine/packed_matrix.h"

namespace tarrean {

/// `torch::nn::Linear` of any size, over the engine's kernels. It keeps no state and never allocates.
class Linear {
 public:
  static constexpr int most_width = 2048;  // of input and of output

  /// From `weight` [outputs, inputs] and `bias` [outputs]. Throws UserError when one is missing or misshapen.
  Linear(const Tensors& tensors, const std::string& weight, const std::string& bias);
  /// From NAME.weight and NAME.bias.
  Linear(const Tensors& tensors, const std::string& name)
      : Linear(tensors, name + ".weight", name + ".bias") {}

  int inputs() const { return inputs_; }
  int outputs() const { return outputs_; }
  bool maps(int inputs, int outputs) const { return inputs == inputs_ && outputs == outputs_; }

  /// Reads `inputs()` values and writes `outputs()`. The kernels round the input, so keep its values alike in
  /// size.
  void apply(std::span<const float> input, std::span<float> output) const;

 private:
  Linear(const Tensor& weight, const Tensor& bias);

  int inputs_, outputs_;
  PackedMatrix matrix_;
};

}  // namespace tarrean
