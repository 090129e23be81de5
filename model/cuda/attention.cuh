#pragma once

#include "model/cuda/rows.cuh"
#include "model/cuda/threads.cuh"

namespace tarrean::cuda {

constexpr int longest_window = 2048;

struct Distances {
  const __half* keys;  // as in RingAttention
  const float* bias;
  int layer;
};

/// One block a head. So many `lanes` share a word, and take eight each of its numbers; a wider head takes
/// several sweeps. With `few_rows`, all that they read fits in the cache, and is sent for early.
template <int lanes>
__global__ void __launch_bounds__(most_threads) attend(Rows rows, Distances distances, bool few_rows) {
  constexpr int columns = 8 * lanes;
  constexpr int abreast = 4;  // words whose reads a thread has under way
  __shared__ float scores[longest_window];
  __shared__ float by_warp[most_threads / warp][columns];
  let_next_kernel_start();
  if (!rows.row().ring) return wait_for_earlier_kernels();
  const int head = blockIdx.x, size = rows.head_width(), window = rows.window, slots = rows.slots();
  const int together = blockDim.x / lanes, own = threadIdx.x / lanes, column = threadIdx.x % lanes * 8;
  const int oldest = (rows.row().slot + 1 + spare_slots) % slots;
  const __half* keys = rows.memory(distances.layer, head);
  const __half* values = rows.memory(distances.layer, rows.heads + head);
  const __half* distance_keys = distances.keys + head * window * size;
  const auto in_ring = [&](int word) { return (oldest + word - (oldest + word < slots ? 0 : slots)) * size; };
  const auto in_window = [&](int word) { return word < window ? word : 0; };
  if (few_rows) {
    prefetch(keys, slots * size * sizeof(__half));
    prefetch(values, slots * size * sizeof(__half));
    prefetch(distance_keys, window * size * sizeof(__half));
  }
  for (int word = threadIdx.x; word < window; word += blockDim.x)
    scores[word] = distances.bias[head * window + word];
  __syncthreads();
  wait_for_earlier_kernels();

  for (int first = column; first < size; first += columns) {
    const auto query = Eight<float>::at(rows.part(word_row::wide) + head * size + first);
    for (int start = 0; start < window; start += abreast * together) {
      Eight<__half> key[abreast], distance[abreast];
      for (int k = 0; k < abreast; ++k) {
        const int word = in_window(start + k * together + own);
        key[k] = Eight<__half>::at(keys + in_ring(word) + first);
        distance[k] = Eight<__half>::at(distance_keys + word * size + first);
      }
#pragma unroll
      for (int k = 0; k < abreast; ++k) {
        float score = 0;
        for (int i = 0; i < 8; ++i) score += query[i] * (key[k][i] + distance[k][i]);
        score = lane_sum(score, 1, lanes / 2);
        if (const int word = start + k * together + own; column == 0 && word < window) scores[word] += score;
      }
    }
  }
  __syncthreads();

  float largest = -INFINITY, total = 0;
  for (int word = threadIdx.x; word < window; word += blockDim.x) largest = fmaxf(largest, scores[word]);
  largest = over_block(largest, [](float a, float b) { return fmaxf(a, b); });
  for (int word = threadIdx.x; word < window; word += blockDim.x) {
    scores[word] = expf(scores[word] - largest);
    total += scores[word];
  }
  total = block_sum(total);

  for (int first = 0; first < size; first += columns) {
    float sums[8] = {};
    for (int start = own; start < window; start += abreast * together) {
      Eight<__half> value[abreast];
      for (int k = 0; k < abreast; ++k)
        value[k] = Eight<__half>::at(values + in_ring(in_window(start + k * together)) + first + column);
#pragma unroll
      for (int k = 0; k < abreast; ++k) {
        const float share = start + k * together < window ? scores[start + k * together] : 0;
        for (int i = 0; i < 8; ++i) sums[i] += share * value[k][i];
      }
    }
    for (int i = 0; i < 8; ++i) {
      const float sum = lane_sum(sums[i], lanes);
      if (threadIdx.x % warp < lanes) by_warp[threadIdx.x / warp][column + i] = sum;
    }
    __syncthreads();
    if (threadIdx.x < columns) {
      float sum = 0;
      for (unsigned i = 0; i < blockDim.x / warp; ++i) sum += by_warp[i][threadIdx.x];
      rows.part(word_row::mixed)[head * size + first + threadIdx.x] = sum / total;
    }
    __syncthreads();
  }
}

}  // namespace tarrean::cuda
