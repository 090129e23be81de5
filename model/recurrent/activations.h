#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace tarrean {

inline void rectify(std::span<float> values) {
  for (float& value : values) value = std::max(value, 0.0F);
}

/// From logits to probabilities, for a length that the kernels do not take.
inline void softmax(std::span<float> values) {
  const float largest = std::ranges::max(values);
  float sum = 0;
  for (float& value : values) sum += value = std::exp(std::max(value - largest, -40.0F));
  for (float& value : values) value /= sum;
}

}  // namespace tarrean
