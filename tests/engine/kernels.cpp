#include "model/engine/kernels.h"

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "model/engine/distribution.h"
#include "model/words/random.h"

using namespace tarrean;

namespace {

template <class Check>
void in_each_instruction_set(Check check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    CAPTURE(kernels::instruction_set());
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace

TEST_CASE("the product is exact for numbers that it can hold, in every format and instruction set") {
  constexpr int outputs = 40, inputs = 256, rows = 7;
  for (const Bits bits : {Bits::four, Bits::six, Bits::seven}) {
    CAPTURE(int(bits));
    Random random(1);
    const int highest = highest_code(bits);
    // The first output and the first two rows are all at their largest, which is where a sum would overflow.
    std::vector<float> weights, input, bias(outputs, 3);
    for (int i = 0; i < outputs * inputs; ++i)
      weights.push_back(
          float(i < inputs || i % inputs == 0 ? highest : 2 * random.below(highest + 1) - highest));
    for (int i = 0; i < rows * inputs; ++i)
      input.push_back(float(i < inputs                      ? 127
                            : i < 2 * inputs || i % 32 == 0 ? -127
                                                            : random.below(255) - 127));
    in_each_instruction_set([&] {
      PackedMatrix matrix(outputs, inputs, bits);
      matrix.set_rows(weights, bias);
      std::vector<kernels::InputGroup> groups(rows * inputs / 32);
      std::vector<float> sums, together(rows * 64), alone(64);
      for (int row = 0; row < rows; ++row)
        sums.push_back(kernels::round_input({&input[row * inputs], inputs}, 0.5, &groups[row], rows));
      kernels::multiply_rows(matrix, groups.data(), sums, together.data(), 64);
      for (int row = 0; row < rows; ++row) {
        kernels::multiply(matrix, &input[row * inputs], 0.5, alone.data());
        for (int output = 0; output < outputs; ++output) {
          double sum = 3;
          for (int i = 0; i < inputs; ++i)
            sum += 0.5 * weights[output * inputs + i] * input[row * inputs + i];
          CHECK(std::abs(alone[output] - sum) < 0.5);
          CHECK(together[row * 64 + output] == alone[output]);
        }
      }
    });
  }
}

TEST_CASE("rows are summed and floats multiplied exactly in every instruction set") {
  constexpr int rows = 32, inner = 64, columns = 96, stride = 100;
  Random random(1);
  Tensor right{{inner, columns}, std::vector<float>(inner * columns)};
  std::vector<float> left(rows * stride);
  for (std::vector<float>* values : {&left, &right.values})
    std::ranges::generate(*values, [&] { return float(random.below(21) - 10); });
  std::vector<float> product(rows * columns), sums(columns, 1);
  for (int column = 0; column < columns; ++column) {
    for (int i = 0; i < rows * inner; ++i)
      product[i / inner * columns + column] +=
          left[i / inner * stride + i % inner] * right.values[i % inner * columns + column];
    sums[column] += right.values[column] + 2 * right.values[63 * columns + column];
  }
  in_each_instruction_set([&] {
    CHECK(kernels::multiply_floats(left.data(), rows, stride, right) == product);
    std::vector<float> found(columns, 1);
    kernels::add_rows(found, right.values.data(), std::array{63, 0, 63});
    CHECK(found == sums);
  });
}

TEST_CASE("the activations agree with the maths library in every instruction set") {
  std::vector<float> values;
  for (int i = 0; i < 256; ++i) values.push_back(float(i - 128) / 9);
  in_each_instruction_set([&] {
    std::vector<float> logistic = values, powers = values, blended(256, 1);
    kernels::sigmoid(logistic);
    kernels::exponentiate(powers);
    kernels::blend(blended, logistic.data(), values.data());
    for (int i = 0; i < 256; ++i) {
      CHECK(logistic[i] == doctest::Approx(1 / (1 + std::exp(-values[i]))));
      CHECK(std::log(powers[i]) == doctest::Approx(values[i] - values.back()));
      CHECK(blended[i] == doctest::Approx(1 + logistic[i] * (std::tanh(values[i]) - 1)));
    }
  });
}

TEST_CASE("draws follow temperature, top-p and the mask") {
  const std::array<float, 3> logits{std::log(0.6F), std::log(0.3F), std::log(0.1F)};
  const auto share_of = [&](int value, float temperature, float top_p, unsigned allowed) {
    int count = 0;
    for (int i = 0; i < 1000; ++i)
      count += Distribution(logits, temperature).draw(allowed, top_p, (i + 0.5) / 1000) == value;
    return count / 1000.0;
  };
  in_each_instruction_set([&] {
    CHECK(share_of(2, 1, 1, 0b111) == doctest::Approx(0.1));
    CHECK(share_of(2, 1, 0.85F, 0b111) == 0);
    CHECK(share_of(0, 0.5, 1, 0b111) == doctest::Approx(36.0 / 46).epsilon(0.001));
    CHECK(share_of(1, 1, 1, 0b110) == doctest::Approx(0.75));
  });
}

TEST_CASE("draws go from the likeliest value down, and equal values share alike") {
  const std::array<float, 4> logits{0, std::log(7.0F), 0, 0};
  const Distribution odds(logits, 1);
  CHECK(odds.draw(0b1111, 1, 0.01) == 1);
  CHECK(odds.draw(0b1111, 1, 0.75) == 0);
  CHECK(odds.draw(0b1111, 1, 0.85) == 2);
  CHECK(odds.draw(0b1111, 1, 0.95) == 3);
}
