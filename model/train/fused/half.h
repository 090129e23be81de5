#pragma once

#include <bit>
#include <cstdint>

namespace tarrean::fused {

/// A bfloat16, without the branches of LibTorch's own.
struct Half {
  std::uint16_t bits;
};

inline float get(const float* row, int i) { return row[i]; }
inline float get(const Half* row, int i) { return std::bit_cast<float>(std::uint32_t(row[i].bits) << 16); }
inline void put(float* row, int i, float value) { row[i] = value; }
inline void put(Half* row, int i, float value) {
  row[i].bits = std::uint16_t((std::bit_cast<std::uint32_t>(value) + 0x8000) >> 16);
}

}  // namespace tarrean::fused
