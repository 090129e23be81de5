#pragma once

#include <cstddef>
#include <cstdint>

namespace tarrean {

/// Scrambles two numbers into one, with the constants of SplitMix64.
constexpr std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  std::uint64_t bits = (a ^ a >> 32) * 0xd1342543de82ef95 + (b + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// Draws by counting, so a seed gives the same numbers with every standard library, and a stream can be
/// started anywhere: `Random(mix(seed, word_index))`.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t bits() { return mix(seed_, count_++); }
  /// In [0, 1).
  double uniform() { return double(bits() >> 11) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * uniform(); }
  bool chance(double probability) { return uniform() < probability; }
  int below(std::size_t count) { return static_cast<int>(bits() % count); }

  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

}  // namespace tarrean
