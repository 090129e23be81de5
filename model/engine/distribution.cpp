#include "model/engine/distribution.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "model/engine/kernels.h"

namespace tarrean {

Distribution::Distribution(std::span<const float> logits, float temperature) {
  weights_.fill(-INFINITY);
  const float coldness = 1 / temperature;
  for (std::size_t i = 0; i < logits.size(); ++i) weights_[i] = logits[i] * coldness;
  const float share = 1 / kernels::exponentiate(weights_);
  for (float& weight : weights_) weight *= share;
}

int Distribution::draw(const Allowed& allowed, float top_p, double uniform) const {
  std::array<std::uint8_t, largest_field> values{};
  std::array<float, largest_field> weights{};
  std::size_t count = 0;
  for (const int first : {0, 64}) {
    for (auto bits = (allowed >> first & Allowed(~0ULL)).to_ullong(); bits != 0; bits &= bits - 1) {
      values[count] = first + std::countr_zero(bits);
      weights[count] = weights_[values[count]];
      ++count;
    }
  }
  // The values lie end to end from the likeliest down, so that the same `uniform` soon draws another when the
  // temperature changes. Equal ones start at the same place, and follow one another.
  std::array<float, largest_field> starts;
  kernels::sum_heavier({weights.data(), (count + 31) / 32 * 32}, starts.data());
  const double enough = top_p * std::accumulate(weights.begin(), weights.begin() + count, 0.0);
  double kept = 0;
  for (std::size_t i = 0; i < count; ++i) kept += starts[i] < enough ? weights[i] : 0;
  float start = 0;
  for (std::size_t i = 0; i < count; ++i)
    start = std::max(start, starts[i] <= uniform * kept ? starts[i] : 0);
  double left = uniform * kept - start;
  int drawn = values[0];
  for (std::size_t i = 0; i < count && left >= 0; ++i) {
    if (starts[i] != start) continue;
    drawn = values[i];
    left -= weights[i];
  }
  return drawn;
}

}  // namespace tarrean
