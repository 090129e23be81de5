#pragma once

#include "model/cuda/rows.cuh"
#include "model/cuda/threads.cuh"

// The kernels of a step's embedding and products.

namespace tarrean::cuda {

struct Matrix {
  const __half* weights;  // [outputs, inputs]
  const float* bias;
  int outputs, inputs;
  int input, output;
  bool normalised;
  Finish finish;
  int layer;
};

__device__ inline float norm_factor(const Matrix& matrix, float squares) {
  return matrix.normalised ? rsqrtf(squares / float(matrix.inputs) + norm_epsilon) : 1;
}

/// One output of a product. What its finish needs is fetched first, so that no read waits for the sum.
/// No finish writes to what its own product reads, so outputs need not wait for one another.
class Output {
 public:
  __device__ Output(const Rows& rows, const Matrix& matrix, int index)
      : index_(index), bias_(matrix.bias[index]) {
    if (matrix.finish != Finish::remember || index < rows.width || !rows.row().ring) return;
    const int stored = index - rows.width, size = rows.head_width();
    in_ring_ = rows.memory(matrix.layer, stored / size) + rows.row().slot * size + stored % size;
  }

  __device__ void read_row(const Rows& rows, const Matrix& matrix) {
    if (matrix.finish == Finish::blend) update_ = rows.part(word_row::update)[index_];
    if (matrix.finish == Finish::blend || (matrix.finish == Finish::gate && index_ < rows.width))
      stream_ = rows.part(word_row::stream)[index_];
  }

  __device__ void finish(const Rows& rows, const Matrix& matrix, float value) const {
    value += bias_;
    if (matrix.finish == Finish::relu) {
      value = fmaxf(value, 0);
    } else if (matrix.finish == Finish::gate) {
      value = stream_ / (1 + expf(-value));
    } else if (matrix.finish == Finish::blend) {
      rows.part(word_row::stream)[index_] = stream_ + update_ * (tanhf(value) - stream_);
    } else if (in_ring_) {
      *in_ring_ = __half(value);
    }
    rows.part(matrix.output)[index_] = value;
  }

 private:
  int index_;
  float bias_, stream_ = 1, update_ = 0;
  __half* in_ring_ = nullptr;
};

/// The first kernel of a step, which starts only once the rows have been copied.
__global__ void embed(Rows rows, const float* table) {
  let_next_kernel_start();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows.width) return;
  float sum = 0;
#pragma unroll
  for (const int feature : rows.row().features) sum += table[feature * rows.width + i];
  rows.part(word_row::stream)[i] = sum;
}

/// Norm, product and finish in one. A warp makes one output, and holds `held` × 256 of its weights at a time.
template <int held>
__global__ void fused_product(Rows rows, Matrix matrix) {
  let_next_kernel_start();
  const int index = (blockIdx.x * blockDim.x + threadIdx.x) / warp, lane = threadIdx.x % warp;
  Output output(rows, matrix, index);
  float sum = 0, squares = 0;
  for (int start = 0; start < matrix.inputs; start += held * 8 * warp) {
    const auto first = [&](int piece) { return start + 8 * (piece * warp + lane); };
    Eight<__half> weights[held] = {};
    Eight<float> inputs[held] = {};
    for (int piece = 0; piece < held; ++piece) {
      if (first(piece) < matrix.inputs)
        weights[piece] = Eight<__half>::at(matrix.weights + index * matrix.inputs + first(piece));
    }
    wait_for_earlier_kernels();
    output.read_row(rows, matrix);
    for (int piece = 0; piece < held; ++piece) {
      if (first(piece) < matrix.inputs)
        inputs[piece] = Eight<float>::at(rows.part(matrix.input) + first(piece));
    }
#pragma unroll
    for (int piece = 0; piece < held; ++piece) {
      for (int i = 0; i < 8; ++i) {
        sum += weights[piece][i] * inputs[piece][i];
        squares += inputs[piece][i] * inputs[piece][i];
      }
    }
  }
  sum = lane_sum(sum) * norm_factor(matrix, lane_sum(squares));
  if (lane == 0) output.finish(rows, matrix, sum);
}

/// Between two of cuBLAS's products: finishes the one, and rounds the inputs of the other. Either may be
/// empty. One block a row.
__global__ void __launch_bounds__(most_threads)
    between_products(Rows rows, Matrix last, Matrix next, __half* inputs) {
  let_next_kernel_start();
  wait_for_earlier_kernels();
  for (int index = threadIdx.x; index < last.outputs; index += blockDim.x) {
    Output output(rows, last, index);
    output.read_row(rows, last);
    output.finish(rows, last, rows.part(last.output)[index]);
  }
  __syncthreads();
  const float* input = rows.part(next.input);
  float squares = 0;
  if (next.normalised) {
    for (int i = threadIdx.x; i < next.inputs; i += blockDim.x) squares += input[i] * input[i];
    squares = block_sum(squares);
  }
  const float factor = norm_factor(next, squares);
  for (int i = threadIdx.x; i < next.inputs; i += blockDim.x)
    inputs[blockIdx.y * next.inputs + i] = __half(input[i] * factor);
}

}  // namespace tarrean::cuda
