#pragma once

#include <bit>
#include <cstdint>

/// A float with the ten fraction bits of a half. Nothing in the engine depends on its size.
class __half {
 public:
  __half() = default;
  __half(float value) : bits_((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1fffU) {}
  operator float() const { return std::bit_cast<float>(bits_); }

 private:
  std::uint32_t bits_;
};
