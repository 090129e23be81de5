#include <algorithm>

#include "tests/limits/capped.h"
#include "tests/wire/offline_input.h"

namespace tarrean {
namespace {

TEST_CASE("the size and nesting of an OSC packet") {
  const auto believed = [](const std::string& packet) {
    return std::ranges::count(decode_osc_packet(packet), "", &Message::fault);
  };
  CHECK(believed(osc(repeated("/", 255), {1})) == 1);
  CHECK(believed(osc(repeated("/", 256), {1})) == 0);
  std::string nested = osc("/a", {1});
  CHECK(believed(bundle(std::vector(4000, nested))) == 1024);
  for (int depth = 1; depth <= 3000; ++depth) {
    nested = bundle({nested});
    if (depth < 10 || depth == 3000) CHECK(believed(nested) == (depth <= 8));
  }
}

TEST_CASE("the length and columns of a serial line") {
  OfflineInput input({.kind = Kind::heart_rate, .serial = "board"});
  input.text("\n");
  CHECK(input.text(repeated(" ", 1022) + "70\n") == "70");
  CHECK(input.text(repeated(" ", 1023) + "71\n") == "");
  CHECK(input.text(repeated("7", 1 << 22) + "\n72\n") == "72");
  for (const int columns : {32, 33}) {
    const auto messages = SerialDecoder().decode("\n" + repeated("a,", columns - 1) + "hr\n" +
                                                 repeated("1,", columns - 1) + "70\n");
    CHECK(messages.back().fields.back().label == (columns == 32 ? "hr" : ""));
  }
}

}  // namespace
}  // namespace tarrean
