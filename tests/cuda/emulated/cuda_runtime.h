#pragma once

// As much of CUDA as the engine uses, on the processor: it tries the kernels' arithmetic, indices and
// barriers, and the recording of graphs. It says nothing of a real driver, or of speed.

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#define __global__ inline
#define __device__
#define __shared__ static
#define __launch_bounds__(threads)

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1) : x(x), y(y) {}
  unsigned x, y;
};
inline dim3 threadIdx, blockIdx, blockDim;

namespace emulated {

/// The threads of a block are fibers, and each runs until it must wait.
inline boost::context::fiber scheduler;

struct Barrier {
  void wait(unsigned threads) {
    const unsigned mine = round;
    if (++arrived == threads) {
      arrived = 0;
      ++round;
    }
    while (round == mine) scheduler = std::move(scheduler).resume();
  }
  unsigned arrived = 0, round = 0;
};
inline Barrier block_barrier, warp_barriers[32];

inline void run_block(const std::function<void()>& kernel) {
  static boost::context::pooled_fixedsize_stack stacks(32 << 10);
  std::vector<boost::context::fiber> threads;
  for (unsigned i = 0; i < blockDim.x; ++i) {
    threads.emplace_back(std::allocator_arg, stacks, [&](boost::context::fiber&& caller) {
      scheduler = std::move(caller);
      kernel();
      return std::move(scheduler);
    });
  }
  for (unsigned left = blockDim.x; left > 0;) {
    // The last thread first, so that a missing barrier shows.
    for (unsigned i = blockDim.x; i-- > 0;) {
      if (!threads[i]) continue;
      threadIdx.x = i;
      threads[i] = std::move(threads[i]).resume();
      left -= !threads[i];
    }
  }
}

using Work = std::vector<std::function<void()>>;

}  // namespace emulated

inline void __syncthreads() { emulated::block_barrier.wait(blockDim.x); }

inline float __shfl_xor_sync(unsigned, float value, int bits) {
  static float offered[2][1024];
  const unsigned thread = threadIdx.x;
  emulated::Barrier& barrier = emulated::warp_barriers[thread / 32];
  float* values = offered[barrier.round % 2];
  values[thread] = value;
  barrier.wait(32);
  return values[thread ^ bits];
}

inline float rsqrtf(float value) { return 1 / std::sqrt(value); }

enum cudaError_t { cudaSuccess };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaStreamNonBlocking, cudaStreamCaptureModeRelaxed };
using cudaStream_t = emulated::Work*;  // what has not yet been waited for
using cudaGraph_t = emulated::Work*;
using cudaGraphExec_t = emulated::Work*;
inline emulated::Work per_thread_work;
inline const cudaStream_t cudaStreamPerThread = &per_thread_work;

struct cudaDeviceProp {
  const char* name = "emulated";
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  cudaStream_t stream;
};

inline const char* cudaGetErrorString(cudaError_t) { return ""; }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp*, int) { return cudaSuccess; }

/// Fresh memory reads as not a number.
template <class Value>
cudaError_t cudaMalloc(Value** at, std::size_t bytes) {
  *at = static_cast<Value*>(std::memset(std::malloc(bytes), 0xff, bytes));
  return cudaSuccess;
}
inline void cudaFree(void* memory) { std::free(memory); }
#define cudaMallocHost cudaMalloc
#define cudaFreeHost cudaFree

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* at, int) {
  *at = new emulated::Work;
  return cudaSuccess;
}
inline void cudaStreamDestroy(emulated::Work* work) { delete work; }
#define cudaGraphDestroy cudaStreamDestroy
#define cudaGraphExecDestroy cudaStreamDestroy

inline cudaError_t enqueue_on(cudaStream_t stream, std::function<void()> work) {
  stream->push_back(std::move(work));
  return cudaSuccess;
}

inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  for (const auto& work : std::exchange(*stream, {})) work();
  return cudaSuccess;
}

inline cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int) { return cudaStreamSynchronize(stream); }
inline cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* at) {
  *at = new emulated::Work(std::exchange(*stream, {}));
  return cudaSuccess;
}
inline cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* at, cudaGraph_t graph, int) {
  *at = new emulated::Work(*graph);
  return cudaSuccess;
}
inline cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  stream->insert(stream->end(), graph->begin(), graph->end());
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream) {
  return enqueue_on(stream, [=] { std::memset(to, byte, bytes); });
}
inline cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                     std::size_t bytes, std::size_t rows, int, cudaStream_t stream) {
  return enqueue_on(stream, [=] {
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch,
                  bytes);
  });
}
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind,
                                   cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, 0, from, 0, bytes, 1, kind, stream);
}

template <class Kernel, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* given, Kernel kernel, Arguments... arguments) {
  return enqueue_on(given->stream, [=, config = *given] {
    blockDim = config.blockDim;
    for (blockIdx.y = 0; blockIdx.y < config.gridDim.y; ++blockIdx.y) {
      for (blockIdx.x = 0; blockIdx.x < config.gridDim.x; ++blockIdx.x)
        emulated::run_block([&] { kernel(arguments...); });
    }
  });
}
