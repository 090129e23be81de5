#include "tests/wire/offline_input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tarrean;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  for (const SourceSettings& settings : {SourceSettings{.kind = Kind::accel, .profile = "emotibit"},
                                         {.profile = "vrchat"},
                                         {.kind = Kind::rr, .osc = "9000", .address = "/*"},
                                         {.kind = Kind::accel, .osc = "9000", .address = "/*", .rate = 50}}) {
    OfflineInput input(settings);
    input.packet(bytes);
    if (settings.rate) input.router.arrivals(false);
  }
  return 0;
}
