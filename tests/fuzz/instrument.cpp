#include <cmath>
#include <cstdlib>
#include <memory>

#include "base/user_error.h"
#include "runtime/synth/synthesiser.h"

/// An instrument that the reader accepts must also play, and give numbers within full scale.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  using namespace tarrean::synth;
  const Instrument instrument = read_instrument({reinterpret_cast<const char*>(data), size}, "fuzz.toml");
  const auto synthesiser =
      std::make_unique<Synthesiser>(Synthesiser::Settings{.rate = size % 2 ? 48e3F : 8e3F});
  synthesiser->set_instrument(0, instrument.program, &instrument);
  for (const int key : {0, 36, 60, 127}) {
    std::array<float, 2 * 256> samples;
    synthesiser->note_on({0, key, 127, 0.01F});
    synthesiser->render(std::array{samples.data(), samples.data() + 1}, samples.size() / 2, 2);
    synthesiser->note_off(0, key);
    if (!std::ranges::all_of(samples, [](float sample) { return std::abs(sample) <= 1; })) std::abort();
  }
  return 0;
} catch (const tarrean::UserError&) {
  return 0;
}
