#pragma once

#include <span>
#include <string_view>

#include "model/engine/packed_matrix.h"

/// The few loops in which a step spends its time, in the best instructions that this processor has. Every
/// length is a multiple of 32. None allocates.
namespace tarrean::kernels {

inline constexpr int most_inputs = 8192;

/// output = matrix × input × factor + bias, with the input rounded to 16 bits.
void multiply(const PackedMatrix& matrix, const float* input, float factor, float* output);

/// What RMSNorm scales by.
float inverse_rms(std::span<const float> values);

void sigmoid(std::span<float> values);

/// stream += update × (tanh(candidate) − stream)
void blend(std::span<float> stream, const float* update, const float* candidate);

/// Replaces each value by exp(value − the largest), and returns their sum.
float exponentiate(std::span<float> values);

/// Such as "AVX2".
std::string_view instruction_set();

}  // namespace tarrean::kernels
