#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <cmath>

#include "model/compose/steering.h"
#include "model/compose/style.h"
#include "model/compose/word_sampler.h"
#include "model/engine/kernels.h"
#include "tests/support/allocations.h"

using namespace tarrean;

TEST_CASE("the product agrees with plain loops in every instruction set that this processor has") {
  Random random(1);
  Tensor matrix{{40, 2048}};
  std::vector<float> input;
  // The first row and the input are all at their largest, which is where a 32-bit sum would overflow.
  for (int i = 0; i < 40 * 2048; ++i) matrix.values.push_back(i < 2048 ? 1 : float(random.between(-1, 1)));
  input.assign(2048, 3);
  const PackedMatrix packed(matrix);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    CAPTURE(kernels::instruction_set());
    std::vector<float> output(64);
    kernels::multiply(packed, input.data(), 0.5, output.data());
    for (int row = 0; row < 40; ++row) {
      double sum = 0;
      for (int i = 0; i < 2048; ++i) sum += 0.5 * matrix.values[row * 2048 + i] * input[i];
      CHECK(std::abs(output[row] - sum) < 0.6);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("draws follow temperature, top-p and the mask") {
  const std::array<float, 3> logits{std::log(0.6F), std::log(0.3F), std::log(0.1F)};
  const auto share_of = [&](int value, float temperature, float top_p, unsigned allowed) {
    int count = 0;
    for (int i = 0; i < 1000; ++i)
      count += Distribution(logits, temperature).draw(allowed, top_p, (i + 0.5) / 1000) == value;
    return count / 1000.0;
  };
  CHECK(share_of(2, 1, 1, 0b111) == doctest::Approx(0.1));
  CHECK(share_of(2, 1, 0.85F, 0b111) == 0);
  CHECK(share_of(0, 0.5, 1, 0b111) == doctest::Approx(36.0 / 46).epsilon(0.001));
  CHECK(share_of(1, 1, 1, 0b110) == doctest::Approx(0.75));
}

TEST_CASE("drawing words allocates nothing") {
  WordSampler sampler(load_style("piano")->weights, 1);
  const std::size_t before = allocations_so_far();
  for (int i = 0; i < 400; ++i) {
    sampler.set_conditions({.energy = i / 50});
    const auto note = sampler.draw_note({.parts = Parts().set()});
    sampler.play(note ? *note : sampler.draw_beat({}, 100, grammar::between(1, 49)), {});
  }
  const std::size_t after = allocations_so_far();
  CHECK(after == before);
  const std::vector<int> counted(9);
  CHECK(allocations_so_far() > after);
}
