#pragma once

namespace tarrean {

/// What a human heart can do, in beats a minute.
inline constexpr double slowest_heart = 25;
inline constexpr double fastest_heart = 240;

/// False for NaN too.
constexpr bool is_heart_rate(double bpm) { return bpm >= slowest_heart && bpm <= fastest_heart; }

}  // namespace tarrean
