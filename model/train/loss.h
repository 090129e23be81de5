#pragma once

#include <algorithm>
#include <numbers>

namespace tarrean {

/// Cross-entropy, summed over some notes, frames or bars.
struct Loss {
  double nats = 0;
  double count = 0;

  double mean_bits() const { return nats / std::numbers::ln2 / std::max(count, 1.0); }

  Loss& operator+=(const Loss& other) {
    nats += other.nats;
    count += other.count;
    return *this;
  }
};

}  // namespace tarrean
