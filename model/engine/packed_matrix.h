#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/weights/tensor_file.h"

namespace tarrean {

/// An int8 matrix in the order in which a product reads it: [outputs / 32][inputs / 2][32][2]. A pair of
/// inputs then meets 32 outputs in one cache line, and no sum across lanes is needed.
struct PackedMatrix {
  static constexpr int block = 32;

  /// All zeros. `outputs` is rounded up to whole blocks; `inputs` is a multiple of 32.
  PackedMatrix(int outputs, int inputs);

  /// From [outputs, inputs]. `gain` scales each input and `bias` is added to each output; either may be
  /// empty.
  explicit PackedMatrix(const Tensor& matrix, std::span<const float> gain = {},
                        std::span<const float> bias = {});

  /// Stores one output's weights, with a scale of their own.
  void set_row(int output, std::span<const float> values);

  /// Stores one input's weights, and returns their scale, which the caller must apply to that input.
  float set_column(int input, std::span<const float> values);

  struct alignas(64) Line {
    std::int8_t weights[block][2];
  };

  int outputs;
  int inputs;
  std::vector<Line> lines;
  std::vector<float> scales;  // one for each output
  std::vector<float> bias;
};

}  // namespace tarrean
