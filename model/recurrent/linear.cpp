#include "model/recurrent/linear.h"

#include <algorithm>

#include "base/user_error.h"
#include "model/engine/kernels.h"

namespace tarrean {
namespace {

constexpr int in_whole_blocks(int count) { return (count + 31) / 32 * 32; }

const Tensor& tensor_of_rank(const Tensors& tensors, const std::string& name, std::size_t rank) {
  const auto found = tensors.find(name);
  const auto fits = [](std::int64_t size) { return size >= 1 && size <= Linear::most_width; };
  if (found == tensors.end() || found->second.shape.size() != rank ||
      !std::ranges::all_of(found->second.shape, fits)) {
    throw UserError("the weights lack \"{}\" with {} sizes from 1 to {}: train the model again", name, rank,
                    Linear::most_width);
  }
  return found->second;
}

Tensor with_zero_columns(const Tensor& weight) {
  const std::int64_t rows = weight.shape[0], columns = weight.shape[1], wide = in_whole_blocks(int(columns));
  Tensor padded{{rows, wide}, std::vector<float>(rows * wide)};
  for (std::int64_t row = 0; row < rows; ++row) {
    std::copy_n(&weight.values[row * columns], columns, &padded.values[row * wide]);
  }
  return padded;
}

std::span<const float> one_for_each_row(const Tensor& bias, const Tensor& weight) {
  if (bias.shape[0] != weight.shape[0]) {
    throw UserError("the weights have a bias of {} for {} outputs: train the model again", bias.shape[0],
                    weight.shape[0]);
  }
  return bias.values;
}

}  // namespace

Linear::Linear(const Tensors& tensors, const std::string& weight, const std::string& bias)
    : Linear(tensor_of_rank(tensors, weight, 2), tensor_of_rank(tensors, bias, 1)) {}

Linear::Linear(const Tensor& weight, const Tensor& bias)
    : inputs_(int(weight.shape[1])),
      outputs_(int(weight.shape[0])),
      matrix_(with_zero_columns(weight), {}, one_for_each_row(bias, weight)) {}

void Linear::apply(std::span<const float> input, std::span<float> output) const {
  float padded[most_width], product[most_width];
  std::fill(std::copy_n(input.begin(), inputs_, padded), padded + in_whole_blocks(inputs_), 0.0F);
  kernels::multiply(matrix_, padded, 1, product);
  std::copy_n(product, outputs_, output.begin());
}

}  // namespace tarrean
