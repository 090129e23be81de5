#pragma once

#include <string>
#include <vector>

namespace tarrean {

/// A configuration that leans on one feature, and that every host of the core can play.
struct Workload {
  std::string key;
  std::string title;
  std::string configuration;  // TOML
  int seconds;
};

/// At a `scale` of 1 or 10: of the time, or of the feature's own count.
std::vector<Workload> workloads(int scale);

/// Lines of TOML for `count` signals, each of which reads `source` and the one before. The last is `worked`.
std::string chained_signals(int count, std::string_view source);

}  // namespace tarrean
