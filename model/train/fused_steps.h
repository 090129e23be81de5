#pragma once

#include <ATen/core/Tensor.h>

// Steps of a layer for the processor, each with its backward pass written out over fused/row_kernels.h. They
// give what the plain operations in layers.cpp give.

namespace tarrean::fused {

at::Tensor rms_normalised(const at::Tensor& stream);

/// `rows` × `weights`ᵀ, and `bias` if that is defined.
at::Tensor linear(const at::Tensor& rows, const at::Tensor& weights, const at::Tensor& bias);

/// The stream after its GRU gate.
at::Tensor gated(const at::Tensor& stream, const at::Tensor& result, const at::Tensor& gates,
                 const at::Tensor& bias, const at::Tensor& candidate);

/// All heads' attention, from the product that gives queries, keys and values. fused/attention_kernel.h has
/// the shapes. The past takes no gradient, and is moved on.
at::Tensor attended(const at::Tensor& projected, const at::Tensor& content_bias,
                    const at::Tensor& distance_bias, const at::Tensor& distances, at::Tensor& past_keys,
                    at::Tensor& past_values);

/// `rows` is [sums, count].
at::Tensor summed_rows(const at::Tensor& table, const at::Tensor& rows, at::ScalarType type);

}  // namespace tarrean::fused
