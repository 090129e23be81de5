#pragma once

namespace tarrean {

/// `tarrean bench decode [--json]`
struct BenchDecodeOptions {
  bool json = false;
};

/// Times one word, from embeddings to sampling, at each named size.
void bench_decode_command(const BenchDecodeOptions& options);

}  // namespace tarrean
