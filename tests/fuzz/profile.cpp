#include "sensors/profile/profile.h"

#include "base/user_error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    tarrean::parse_profile({reinterpret_cast<const char*>(data), size}, "fuzz.toml");
  } catch (const tarrean::UserError&) {
  }
  return 0;
}
