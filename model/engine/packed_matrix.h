#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "model/weights/tensor_file.h"

namespace tarrean {

/// Of one weight. A byte holds seven, so that two products sum in 16 bits on processors without VNNI.
enum class Bits : std::uint8_t { four = 4, six = 6, seven = 7 };

/// Lines that hold 16 inputs of a block.
constexpr int lines_for(Bits bits) { return (int(bits) + 1) / 2; }
constexpr int highest_code(Bits bits) { return (1 << int(bits)) - 1; }

/// A matrix of small integers, in the order in which a product reads it. A weight is its output's scale times
/// (code − highest code / 2). Each block of 32 outputs has its codes, then a line of scales and one of
/// biases.
struct PackedMatrix {
  static constexpr int block = 32;

  /// For each output, the bytes of four inputs; so no sum across lanes is needed. With four bits, the upper
  /// half of each byte is the next four inputs'. With six, the top bits of three lines make a fourth.
  struct alignas(64) Line {
    std::uint32_t words[block];
  };

  /// All zeros. `outputs` is rounded up to whole blocks; `inputs` is a multiple of 32.
  PackedMatrix(int outputs, int inputs, Bits bits = Bits::seven,
               std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// From [outputs, inputs]. `gain` scales each input and `bias` is added to each output; either may be
  /// empty.
  explicit PackedMatrix(const Tensor& matrix, std::span<const float> gain = {},
                        std::span<const float> bias = {});

  /// Stores [outputs, inputs], each row with a scale of its own.
  void set_rows(std::span<const float> values, std::span<const float> bias);
  void set_row(int output, std::span<const float> values, float bias = 0);

  /// Stores one input's weights, of seven bits, and returns their scale, which the caller must apply to that
  /// input.
  float set_column(int input, std::span<const float> values);

  std::size_t lines_a_block() const { return std::size_t(inputs) / 16 * lines_for(bits) + 2; }

  int outputs;
  int inputs;
  Bits bits;
  std::pmr::vector<Line> lines;
};

}  // namespace tarrean
