#include "model/weights/model_file.h"

#include "base/user_error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    tarrean::decode_model({reinterpret_cast<const char*>(data), size}, "fuzzed");
  } catch (const tarrean::UserError&) {
    // Refusing is right.
  }
  return 0;
}
