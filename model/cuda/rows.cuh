#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include "model/engine/engine.h"

// What every kernel works on. Weights, keys and values are 16-bit floats, and sums 32-bit ones.

namespace tarrean::cuda {

struct Row {
  __half* ring;  // [layers, keys and values, heads, slots, head width]; null in a row that only pads a batch
  int slot;
  int features[feature_count];
};

/// The rows of a step. A kernel's second grid dimension counts them.
struct Rows {
  const Row* rows;  // no kernel writes to these
  float* floats;    // [rows, word_row::length × width]
  int width, heads, window;

  __device__ const Row& row() const { return rows[blockIdx.y]; }
  __device__ float* part(int first) const { return floats + (blockIdx.y * word_row::length + first) * width; }
  __device__ int head_width() const { return width / heads; }
  __device__ int slots() const { return window + spare_slots; }
  /// Keys have the heads from 0, and values those from `heads`.
  __device__ __half* memory(int layer, int head) const {
    return row().ring + std::size_t(2 * layer * heads + head) * slots() * head_width();
  }
};

/// So that a thread reads 16 bytes at once.
template <class Number>
struct alignas(16) Eight {
  Number values[8];

  __device__ static Eight at(const Number* first) { return *reinterpret_cast<const Eight*>(first); }
  __device__ float operator[](int i) const { return float(values[i]); }
};

}  // namespace tarrean::cuda
