#pragma once

namespace tarrean {

struct BenchLibraryOptions {
  bool json = false;
  bool list = false;  // print the workloads as JSON, for tools/browser/features.js, and time nothing
};

/// Times each workload through the C interface, in the steps that docs/library.md advises.
void bench_library_command(const BenchLibraryOptions& options);

struct BenchOscOptions {
  bool json = false;
};

/// Times commands, signals and voices at an OSC client of a player in a process of its own.
void bench_osc_command(const BenchOscOptions& options);

}  // namespace tarrean
