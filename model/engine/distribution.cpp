#include "model/engine/distribution.h"

#include <algorithm>
#include <cmath>

#include "model/engine/kernels.h"

namespace tarrean {

Distribution::Distribution(std::span<const float> logits, float temperature) {
  weights_.fill(-INFINITY);
  for (std::size_t i = 0; i < logits.size(); ++i) weights_[i] = logits[i] / temperature;
  const float share = 1 / kernels::exponentiate(weights_);
  for (float& weight : weights_) weight *= share;
}

int Distribution::draw(const Allowed& allowed, float top_p, double uniform) const {
  std::array<int, largest_field> values{};
  std::size_t count = 0;
  double total = 0;
  for (int value = 0; value < largest_field; ++value) {
    if (!allowed[value]) continue;
    values[count++] = value;
    total += weights_[value];
  }
  // Only the head of the order is needed, so it is picked out one value at a time.
  double kept = 0;
  std::size_t head = 0;
  for (; head < count && kept < top_p * total; ++head) {
    std::swap(values[head], *std::max_element(values.data() + head, values.data() + count,
                                              [&](int a, int b) { return weights_[a] < weights_[b]; }));
    kept += weights_[values[head]];
  }
  double left = uniform * kept;
  for (std::size_t i = 0; i < head; ++i) {
    left -= weights_[values[i]];
    if (left < 0) return values[i];
  }
  return values[0];
}

}  // namespace tarrean
