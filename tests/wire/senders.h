#pragma once

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/signal.h"

// What senders put on the wire, written without the code under test.
namespace tarrean {

inline std::string big_endian(std::uint32_t word) {
  return {char(word >> 24), char(word >> 16), char(word >> 8), char(word)};
}

inline std::string osc_text(std::string_view text) {
  return std::string(text) + std::string(4 - text.size() % 4, '\0');
}

inline std::string osc(std::string_view address, const std::vector<float>& values) {
  std::string bytes = osc_text(address) + osc_text(std::string(1, ',').append(values.size(), 'f'));
  for (const float value : values) bytes += big_endian(std::bit_cast<std::uint32_t>(value));
  return bytes;
}

inline std::string bundle(const std::vector<std::string>& elements) {
  std::string bytes = osc_text("#bundle") + big_endian(0xFFFFFFFF) + big_endian(0);  // due in 2036
  for (const std::string& element : elements) bytes += big_endian(element.size()) + element;
  return bytes;
}

/// A line of our firmware, from its text before the checksum.
inline std::string frame(std::string_view text) {
  int sum = 0;
  for (const char byte : text.substr(1)) sum ^= byte;
  return fmt::format("{}*{:02X}\r\n", text, sum);
}

/// "1,2,3 4,5,none": samples apart by spaces, to six digits.
inline std::string listed(const std::vector<Sample>& samples) {
  std::string text;
  for (const Sample& sample : samples) {
    for (int i = 0; i < sample.channels; ++i) {
      if (!text.empty()) text += i == 0 ? ' ' : ',';
      text += std::isnan(sample.values[i]) ? "none" : fmt::format("{:.6g}", sample.values[i]);
    }
  }
  return text;
}

}  // namespace tarrean
