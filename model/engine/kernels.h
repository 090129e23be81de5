#pragma once

#include <span>
#include <string_view>

#include "model/engine/packed_matrix.h"

/// The few loops in which a step spends its time, in the best instructions that this processor has. Every
/// length is a multiple of 32, except in `add`. Only `multiply_floats` allocates.
namespace tarrean::kernels {

inline constexpr int most_inputs = 8192;
inline constexpr int most_rows = 32;

/// 32 inputs of a product, rounded to 8 bits.
struct InputGroup {
  static constexpr int size = 32;

  std::int32_t quads[size / 4];
  float unit;
};

/// Rounds input × factor into every `stride`th group, and returns the sum of what they now stand for.
float round_input(std::span<const float> input, float factor, InputGroup* groups, std::size_t stride);

/// For each of the `sums` that `round_input` gave, one row of output = matrix × input + bias.
/// `groups` is [inputs / 32, rows]. A row's result does not depend on the other rows.
void multiply_rows(const PackedMatrix& matrix, const InputGroup* groups, std::span<const float> sums,
                   float* output, std::size_t stride);

/// output = matrix × input × factor + bias
void multiply(const PackedMatrix& matrix, const float* input, float factor, float* output);

/// Writes the nearest codes of a PackedMatrix, and returns their squared error.
float encode(std::span<const float> values, float scale, int highest_code, std::uint8_t* codes);

/// At least 1e-20.
float largest_magnitude(std::span<const float> values);
float dot(std::span<const float> values, const float* others);

/// Adds these `rows` of a table, which are as long as `values`.
void add_rows(std::span<float> values, const float* table, std::span<const std::int32_t> rows);

/// left × right, unrounded, for loading a network. The `rows` of `left` lie `stride` floats apart.
std::vector<float> multiply_floats(const float* left, std::size_t rows, std::size_t stride,
                                   const Tensor& right);

/// These work in place, value by value.
void add(std::span<float> values, const float* terms);
void scale(std::span<float> values, const float* factors);
void sigmoid(std::span<float> values);

void relu(std::span<const float> values, float* result);

/// stream += update × (tanh(candidate) − stream)
void blend(std::span<float> stream, const float* update, const float* candidate);

/// Replaces each value by exp(value − the largest), and returns their sum.
float exponentiate(std::span<float> values);

/// For each weight, the sum of those that are heavier.
void sum_heavier(std::span<const float> weights, float* sums);

/// Such as "AVX2".
std::string_view instruction_set();

}  // namespace tarrean::kernels
