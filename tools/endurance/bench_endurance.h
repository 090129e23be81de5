#pragma once

#include <cstdint>
#include <string>
#include <thread>

namespace tarrean {

/// `tarrean bench week`, `month` and `year`
struct BenchSimulatedOptions {
  std::string duration;  // empty: as the command is named
  std::uint64_t seed = 1;
  bool json = false;
};
void bench_week_command(const BenchSimulatedOptions& options);
void bench_month_command(const BenchSimulatedOptions& options);
void bench_year_command(const BenchSimulatedOptions& options);

/// `tarrean bench faults`
struct BenchFaultsOptions {
  int count = 1000;
  std::uint64_t seed = 1;
  bool json = false;
};
void bench_faults_command(const BenchFaultsOptions& options);

/// `tarrean bench reload`
struct BenchReloadOptions {
  int count = 40;
  bool json = false;
};
void bench_reload_command(const BenchReloadOptions& options);

/// `tarrean bench hour`
struct BenchHourOptions {
  std::string duration = "1h";
  unsigned load = std::thread::hardware_concurrency();  // threads that spin meanwhile
  bool json = false;
};
void bench_hour_command(const BenchHourOptions& options);

}  // namespace tarrean
