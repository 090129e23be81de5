#include "sensors/wire/heart_rate_measurement.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tarrean::decode_heart_rate_measurement({data, size});
  return 0;
}
