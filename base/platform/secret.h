#pragma once

#include <string>

namespace tarrean {

inline constexpr std::size_t secret_length = 32;

/// 128 bits from the kernel, as hexadecimal digits in lower case.
std::string fresh_secret();

}  // namespace tarrean
