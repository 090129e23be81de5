#pragma once

#include <cuda_runtime.h>

// How the threads of a warp, of a block and of successive kernels work together.

namespace tarrean::cuda {

constexpr int warp = 32;
constexpr int block_threads = 128;
constexpr int most_threads = 1024;

// From Hopper on, a kernel starts while those before it still run, and fetches its weights meanwhile. Every
// block calls both of these, and touches no row's floats before the second.

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// Into the cache that all multiprocessors share, where later writes are seen. A block's threads share the
/// work.
__device__ inline void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] int bytes) {
#ifdef __CUDA_ARCH__
  for (int byte = 128 * threadIdx.x; byte < bytes; byte += 128 * blockDim.x)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(first) + byte));
#endif
}

/// Over the lanes whose numbers differ only in the bits from `lowest` to `highest`.
__device__ inline float lane_sum(float value, int lowest = 1, int highest = warp / 2) {
  for (int bit = lowest; bit <= highest; bit *= 2) value += __shfl_xor_sync(~0U, value, bit);
  return value;
}

/// Every thread of the block must call this.
template <class Combine>
__device__ float over_block(float value, Combine combine) {
  __shared__ float by_warp[most_threads / warp];
  for (int bit = 1; bit < warp; bit *= 2) value = combine(value, __shfl_xor_sync(~0U, value, bit));
  __syncthreads();
  if (threadIdx.x % warp == 0) by_warp[threadIdx.x / warp] = value;
  __syncthreads();
  const unsigned warps = blockDim.x / warp;  // a power of two
  value = by_warp[threadIdx.x & (warps - 1)];
  for (unsigned bit = 1; bit < warps; bit *= 2) value = combine(value, __shfl_xor_sync(~0U, value, int(bit)));
  return value;
}

__device__ inline float block_sum(float value) {
  return over_block(value, [](float a, float b) { return a + b; });
}

}  // namespace tarrean::cuda
