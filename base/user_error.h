#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace tarrean {

/// The user's mistake: the program prints it and exits with 2. The message names file, line and cure.
class UserError : public std::runtime_error {
 public:
  template <class... Values>
  explicit UserError(fmt::format_string<Values...> format, Values&&... values)
      : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

}  // namespace tarrean
