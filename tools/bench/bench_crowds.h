#pragma once

#include <string>

namespace tarrean {

struct BenchCrowdOptions {
  std::string duration = "20s";
  int people = 200;
  int phones = 50;
  int cores = 1;
  int packets_a_second = 50'000;
  bool json = false;
};

void bench_class_command(const BenchCrowdOptions& options);
void bench_streams_command(const BenchCrowdOptions& options);
void bench_flood_command(const BenchCrowdOptions& options);
void bench_phones_command(const BenchCrowdOptions& options);

}  // namespace tarrean
