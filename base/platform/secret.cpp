#include "base/platform/secret.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace tarrean {

std::string fresh_secret() {
  std::array<std::uint8_t, secret_length / 2> bytes;
  if (getentropy(bytes.data(), bytes.size()) != 0) throw std::system_error(errno, std::generic_category());
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace tarrean
