#include "model/engine/packed_matrix.h"

#include <algorithm>
#include <cmath>

namespace tarrean {
namespace {

/// Calls `store(index, int8)` for each value, and returns what one unit stands for.
template <class Store>
float quantise(std::span<const float> values, Store store) {
  float largest = 1e-20F;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  const float units = 127 / largest;
  // Rounds by truncating a positive number, which needs no call into the maths library.
  for (unsigned i = 0; i < values.size(); ++i) store(i, std::int8_t(int(values[i] * units + 128.5F) - 128));
  return largest / 127;
}

}  // namespace

PackedMatrix::PackedMatrix(int outputs, int inputs)
    : outputs((outputs + block - 1) / block * block),
      inputs(inputs),
      lines(std::size_t(this->outputs / block) * (inputs / 2)),
      scales(this->outputs, 1),
      bias(this->outputs) {}

PackedMatrix::PackedMatrix(const Tensor& matrix, std::span<const float> gain, std::span<const float> bias)
    : PackedMatrix(int(matrix.shape[0]), int(matrix.shape[1])) {
  std::vector<float> row(inputs);
  for (int output = 0; output < matrix.shape[0]; ++output) {
    std::copy_n(&matrix.values[std::size_t(output) * inputs], inputs, row.begin());
    for (std::size_t input = 0; input < gain.size(); ++input) row[input] *= gain[input];
    set_row(output, row);
  }
  std::ranges::copy(bias, this->bias.begin());
}

void PackedMatrix::set_row(int output, std::span<const float> values) {
  Line* const first = &lines[std::size_t(output / block) * (inputs / 2)];
  const int place = output % block;
  scales[output] = quantise(values, [=](unsigned input, std::int8_t weight) {
    first[input / 2].weights[place][input % 2] = weight;
  });
}

float PackedMatrix::set_column(int input, std::span<const float> values) {
  Line* const first = &lines[input / 2];
  const std::size_t stride = inputs / 2;
  return quantise(values, [=](unsigned output, std::int8_t weight) {
    first[output / block * stride].weights[output % block][input % 2] = weight;
  });
}

}  // namespace tarrean
