#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace tarrean {

using Duration = std::chrono::nanoseconds;

/// Clock time since the performance or recording began. Real under `run`, simulated under `render`.
using Instant = std::chrono::nanoseconds;

constexpr double to_seconds(Duration time) { return std::chrono::duration<double>(time).count(); }
constexpr Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// Musical time.
struct Ticks {
  std::int64_t count = 0;

  constexpr auto operator<=>(const Ticks&) const = default;
  constexpr Ticks operator+(Ticks other) const { return {count + other.count}; }
  constexpr Ticks operator-(Ticks other) const { return {count - other.count}; }
  constexpr Ticks operator*(std::int64_t times) const { return {count * times}; }
};

inline constexpr Ticks quarter_note{480};

}  // namespace tarrean
