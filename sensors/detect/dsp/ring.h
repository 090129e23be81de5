#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace tarrean {

/// The latest `Capacity` values. Ages that nothing has filled yet read as zero.
template <class Value, std::size_t Capacity>
class Ring {
 public:
  void push(const Value& value) { values_[pushed_++ % Capacity] = value; }
  void clear() { *this = {}; }

  /// Age 0 is the newest.
  const Value& ago(std::size_t age) const { return values_[(pushed_ + Capacity - 1 - age) % Capacity]; }
  std::size_t size() const { return std::min(pushed_, Capacity); }
  bool empty() const { return pushed_ == 0; }
  bool full() const { return pushed_ >= Capacity; }

  Value sum_of_latest(std::size_t count) const {
    Value sum{};
    for (std::size_t age = 0; age < count; ++age) sum += ago(age);
    return sum;
  }

  /// The value that `share` of the others lie under.
  Value quantile(double share) const {
    if (empty()) return {};
    auto copy = values_;
    const auto rank = std::min(static_cast<std::size_t>(share * static_cast<double>(size())), size() - 1);
    std::nth_element(copy.begin(), copy.begin() + rank, copy.begin() + size());
    return copy[rank];
  }
  Value median() const { return quantile(0.5); }

 private:
  std::array<Value, Capacity> values_{};
  std::size_t pushed_ = 0;
};

}  // namespace tarrean
