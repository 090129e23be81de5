#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace tarrean {

/// Gives each feature its own run of rows in a network's input table.
template <int feature_total>
struct FeatureWriter {
  std::array<std::int32_t, feature_total> features{};
  int count = 0;
  int rows = 0;

  void put(int value, int size) {
    features[count++] = rows + std::min(value, size - 1);
    rows += size;
  }
};

}  // namespace tarrean
