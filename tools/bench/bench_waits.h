#pragma once

namespace tarrean {

struct BenchWaitsOptions {
  bool json = false;
  bool usual_only = false;
};

/// Times the commands that a user waits for, as whole processes, on a usual input and one ten times as large.
void bench_waits_command(const BenchWaitsOptions& options);

}  // namespace tarrean
