#pragma once

#include <ATen/core/Tensor.h>

// On a processor LibTorch passes over its memory once for each small operation, which together cost more than
// the matrix products. These do several in one pass. All tensors are contiguous, on the processor and of one
// type, float32 or bfloat16, unless said otherwise. Results are written into the tensors that are handed in.

namespace tarrean::fused {

using T = const at::Tensor&;

/// `scales` is [rows] of float32: one over each row's root mean square.
void normalise(T rows, T normalised, T scales);
void normalise_backward(T of_normalised, T normalised, T scales, T of_rows);

/// `both` is [x; y]. `gates` comes as the product without its bias and leaves as [r; z]; `reset` is [r ⊙ x;
/// y].
void open_gates(T both, T bias, T gates, T reset);
/// `candidate` comes as the product and leaves as its tanh.
void blend(T both, T gates, T candidate, T stream);
/// Fills `of_candidate`, and z's half of `of_gates`; both are of the products, before tanh and σ.
void blend_backward(T of_stream, T both, T gates, T candidate, T of_candidate, T of_gates);
/// Fills r's half of `of_gates`, and turns `of_reset` into all of [x; y]'s gradient but what the gates add.
void open_gates_backward(T of_stream, T both, T gates, T of_reset, T of_gates);

/// `table` is float32, and `rows` [sums, count] of int64.
void sum_rows(T table, T rows, T sums);
void sum_rows_backward(T of_sums, T rows, T of_table);

/// Moves the momentum on, and writes Nesterov's direction into rows that each get a norm of 1. Only those may
/// be bfloat16.
void muon_directions(T gradient, T momentum, float scale, float keep, T directions);
/// `values` is float32.
void descend(T values, T change, float decay, float rate);

/// Of float32. `decay` scales the values, and `scale` the gradient.
void adam(T values, T gradient, T mean, T square, float scale, float keep_mean, float keep_square,
          float decay, float rate);

}  // namespace tarrean::fused
