#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include "model/engine/engine.h"

// The step's operations on a GPU. Weights, keys and values are 16-bit floats, and sums 32-bit ones.

namespace tarrean::cuda {

constexpr int warp = 32;
constexpr int block_threads = 128;
constexpr int attention_threads = 512;
constexpr int longest_window = 2048;

struct Row {
  __half* ring;  // [layers, keys and values, heads, slots, head width]; null in a row that only pads a batch
  int slot;
  int features[feature_count];
};

/// The rows of a step. A kernel's second grid dimension counts them.
struct Rows {
  const Row* rows;
  float* floats;  // [rows, word_row::length × width]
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

struct Matrix {
  const __half* weights;  // [outputs, inputs]
  const float* bias;
  int outputs, inputs;
  int input, output;
  bool normalised;
  Finish finish;
  int layer;
};

/// So that a thread reads 16 bytes at once.
template <class Number>
struct alignas(16) Eight {
  Number values[8];

  __device__ static Eight at(const Number* first) { return *reinterpret_cast<const Eight*>(first); }
  __device__ float operator[](int i) const { return float(values[i]); }
};

/// Over the lanes whose numbers differ only in the bits from `lowest` to `highest`.
__device__ inline float lane_sum(float value, int lowest = 1, int highest = warp / 2) {
  for (int bit = lowest; bit <= highest; bit *= 2) value += __shfl_xor_sync(~0U, value, bit);
  return value;
}

/// Every thread of the block must call this.
template <class Combine>
__device__ float over_block(float value, Combine combine) {
  __shared__ float by_warp[attention_threads / warp];
  for (int bit = 1; bit < warp; bit *= 2) value = combine(value, __shfl_xor_sync(~0U, value, bit));
  __syncthreads();
  if (threadIdx.x % warp == 0) by_warp[threadIdx.x / warp] = value;
  __syncthreads();
  value = by_warp[0];
  for (unsigned i = 1; i < blockDim.x / warp; ++i) value = combine(value, by_warp[i]);
  return value;
}

__device__ inline float block_sum(float value) {
  return over_block(value, [](float a, float b) { return a + b; });
}

__device__ inline float norm_factor(const Matrix& matrix, float squares) {
  return matrix.normalised ? rsqrtf(squares / float(matrix.inputs) + norm_epsilon) : 1;
}

/// No finish writes to what its own product reads, so outputs need not wait for one another.
__device__ inline void finish(const Rows& rows, const Matrix& matrix, int output, float value) {
  float* const stream = rows.part(word_row::stream);
  value += matrix.bias[output];
  if (matrix.finish == Finish::relu) {
    value = fmaxf(value, 0);
  } else if (matrix.finish == Finish::gate) {
    value = (output < rows.width ? stream[output] : 1) / (1 + expf(-value));
  } else if (matrix.finish == Finish::blend) {
    stream[output] += rows.part(word_row::update)[output] * (tanhf(value) - stream[output]);
  } else if (matrix.finish == Finish::remember && output >= rows.width && rows.row().ring) {
    const int index = output - rows.width, size = rows.head_width();
    rows.memory(matrix.layer, index / size)[rows.row().slot * size + index % size] = __half(value);
  }
  rows.part(matrix.output)[output] = value;
}

__global__ void embed(Rows rows, const float* table) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows.width) return;
  float sum = 0;
  for (const int feature : rows.row().features) sum += table[feature * rows.width + i];
  rows.part(word_row::stream)[i] = sum;
}

/// Norm, product and finish in one. A warp makes one output.
__global__ void fused_product(Rows rows, Matrix matrix) {
  const int output = (blockIdx.x * blockDim.x + threadIdx.x) / warp, lane = threadIdx.x % warp;
  const __half* weights = matrix.weights + std::size_t(output) * matrix.inputs;
  float sum = 0, squares = 0;
#pragma unroll 4
  for (int first = 8 * lane; first < matrix.inputs; first += 8 * warp) {
    const auto weight = Eight<__half>::at(weights + first);
    const auto input = Eight<float>::at(rows.part(matrix.input) + first);
    for (int i = 0; i < 8; ++i) {
      sum += weight[i] * input[i];
      squares += input[i] * input[i];
    }
  }
  sum = lane_sum(sum) * norm_factor(matrix, lane_sum(squares));
  if (lane == 0) finish(rows, matrix, output, sum);
}

/// What comes before cuBLAS's product. One block a row.
__global__ void prepare_inputs(Rows rows, Matrix matrix, __half* inputs) {
  const float* input = rows.part(matrix.input);
  float squares = 0;
  for (int i = threadIdx.x; i < matrix.inputs; i += blockDim.x) squares += input[i] * input[i];
  const float factor = norm_factor(matrix, block_sum(squares));
  for (int i = threadIdx.x; i < matrix.inputs; i += blockDim.x)
    inputs[blockIdx.y * matrix.inputs + i] = __half(input[i] * factor);
}

/// And what comes after.
__global__ void finish_outputs(Rows rows, Matrix matrix) {
  const int output = blockIdx.x * blockDim.x + threadIdx.x;
  if (output < matrix.outputs) finish(rows, matrix, output, rows.part(matrix.output)[output]);
}

/// One block a head. Four lanes share a word, and take eight of each 32 of its numbers.
__global__ void __launch_bounds__(attention_threads)
    attend(Rows rows, int layer, const __half* distance_keys, const float* distance_bias) {
  __shared__ float scores[longest_window];
  __shared__ float by_warp[attention_threads / warp][warp];
  if (!rows.row().ring) return;
  constexpr int words_at_once = attention_threads / 4;
  const int head = blockIdx.x, size = rows.head_width(), window = rows.window;
  const int first_word = threadIdx.x / 4, quarter = threadIdx.x % 4 * 8;
  const int oldest = rows.row().slot + 1 + spare_slots;
  const __half *keys = rows.memory(layer, head), *values = rows.memory(layer, rows.heads + head);

  // The window is a multiple of 32, so the lanes of a warp leave this loop together.
  float largest = -INFINITY;
#pragma unroll 4
  for (int word = first_word; word < window; word += words_at_once) {
    float score = 0;
    for (int first = quarter; first < size; first += 32) {
      const auto query = Eight<float>::at(rows.part(word_row::wide) + head * size + first);
      const auto key = Eight<__half>::at(keys + (oldest + word) % rows.slots() * size + first);
      const auto distance = Eight<__half>::at(distance_keys + (head * window + word) * size + first);
      for (int i = 0; i < 8; ++i) score += query[i] * (key[i] + distance[i]);
    }
    score = lane_sum(score, 1, 2) + distance_bias[head * window + word];
    if (quarter == 0) scores[word] = score;
    largest = fmaxf(largest, score);
  }
  largest = over_block(largest, [](float a, float b) { return fmaxf(a, b); });
  float total = 0;
  for (int word = threadIdx.x; word < window; word += attention_threads) {
    scores[word] = expf(scores[word] - largest);
    total += scores[word];
  }
  total = block_sum(total);

  for (int first = 0; first < size; first += 32) {
    float sums[8] = {};
#pragma unroll 4
    for (int word = first_word; word < window; word += words_at_once) {
      const auto value = Eight<__half>::at(values + (oldest + word) % rows.slots() * size + first + quarter);
      for (int i = 0; i < 8; ++i) sums[i] += scores[word] * value[i];
    }
    for (int i = 0; i < 8; ++i) {
      const float sum = lane_sum(sums[i], 4);
      if (threadIdx.x % warp < 4) by_warp[threadIdx.x / warp][quarter + i] = sum;
    }
    __syncthreads();
    if (threadIdx.x < warp) {
      float sum = 0;
      for (const auto& part : by_warp) sum += part[threadIdx.x];
      rows.part(word_row::mixed)[head * size + first + threadIdx.x] = sum / total;
    }
    __syncthreads();
  }
}

}  // namespace tarrean::cuda
