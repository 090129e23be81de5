#include "sensors/wire/text_line.h"
#include "tests/wire/offline_input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tarrean;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  OfflineInput plain({.kind = Kind::accel, .serial = "board"});
  plain.text(bytes + "\n");
  plain.router.arrivals(false);

  // A fuzzer would seldom hit on a right checksum, so each line is given one.
  OfflineInput board({.serial = "board", .profile = "tarrean"});
  board.text(frame("#tarrean 1 rate=125 pulse,ax,ay,az"));
  for (const std::string_view line : split_at(bytes, "\n")) {
    if (!line.empty()) board.text(frame(line));
  }
  return 0;
}
