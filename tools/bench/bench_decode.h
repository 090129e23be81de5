#pragma once

#include <string>

namespace tarrean {

struct BenchDecodeOptions {
  bool json = false;
  std::string size;  // empty for all
  int threads = 1;   // that each play a batch
};

/// Both time the sampler that plays, with random weights, at each named size of network.
void bench_decode_command(const BenchDecodeOptions& options);
void bench_batch_command(const BenchDecodeOptions& options);

}  // namespace tarrean
