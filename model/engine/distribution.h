#pragma once

#include <array>
#include <bitset>
#include <span>

#include "model/words/word.h"

namespace tarrean {

using Allowed = std::bitset<largest_field>;

struct Sampling {
  float temperature = 1;
  float top_p = 1;
};

/// The chances of one field's values. Never allocates.
class Distribution {
 public:
  Distribution(std::span<const float> logits, float temperature);

  float& operator[](int value) { return weights_[value]; }

  /// Draws among the likeliest `allowed` values that together hold `top_p` of their weight. At least one
  /// value must be allowed; `uniform` is in [0, 1).
  int draw(const Allowed& allowed, float top_p, double uniform) const;

 private:
  std::array<float, largest_field> weights_;  // they sum to 1 at first, and none is 0
};

}  // namespace tarrean
