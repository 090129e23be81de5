#pragma once

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>
#include <string_view>

namespace tarrean {

/// Reads the number that `text` begins with, as `std::from_chars` does. Returns how many characters it has,
/// or 0 if there is none.
inline std::size_t read_leading_number(std::string_view text, double& number) {
#ifdef __cpp_lib_to_chars
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() ? std::size_t(end - text.data()) : 0;
#else
  // Emscripten's library reads no doubles that way. `strtod` would also take blanks, a plus and hexadecimal.
  const std::string copy(text.substr(0, text.find_first_of(" \t\n\v\f\rxX")));
  char* end = nullptr;
  errno = 0;
  number = std::strtod(copy.c_str(), &end);
  return errno == 0 && !copy.starts_with('+') ? std::size_t(end - copy.data()) : 0;
#endif
}

}  // namespace tarrean
