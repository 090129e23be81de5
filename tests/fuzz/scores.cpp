#include <cstdint>
#include <cstdlib>

#include "base/user_error.h"
#include "model/score/read_scores.h"
#include "tests/scores/well_formed.h"

/// Offers the bytes to every reader. Each must refuse them or keep the promises of Score.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* name : {"a.mid", "a.abc", "a.krn", "a.xml"}) {
    try {
      for (const auto& score : tarrean::parse_scores({reinterpret_cast<const char*>(data), size}, name)) {
        if (!tarrean::well_formed(score)) std::abort();
      }
    } catch (const tarrean::UserError&) {
    }
  }
  return 0;
}
