#include "model/engine/distribution.h"

#include <bit>
#include <cmath>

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
  double left = uniform * kernels::keep_likeliest({weights.data(), (count + 31) / 32 * 32}, top_p);
  int drawn = values[0];
  for (std::size_t i = 0; i < count && left >= 0; ++i) {
    if (weights[i] > 0) drawn = values[i];
    left -= weights[i];
  }
  return drawn;
}

}  // namespace tarrean
