#include "runtime/synth/sixteen_bits.h"

#include <doctest/doctest.h>

TEST_CASE("samples are rounded to 16 bits and clipped, whatever their number") {
  const std::vector<float> samples{0, 0.5F, -0.5F, 1, -1, 3, -3, 0.4F / 32767, -0.6F / 32767};
  const std::vector<std::int16_t> whole{0, 16384, -16384, 32767, -32767, 32767, -32767, 0, -1};
  for (std::size_t count = 0; count <= samples.size(); ++count) {
    CHECK(tarrean::synth::sixteen_bits(std::span(samples).first(count)) ==
          std::vector(whole.begin(), whole.begin() + std::ptrdiff_t(count)));
  }
}
