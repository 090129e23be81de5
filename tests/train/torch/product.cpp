#include "model/train/product.h"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/randn.h>

// LibTorch has a CHECK of its own.
#define DOCTEST_CONFIG_NO_SHORT_MACRO_NAMES
#include <doctest/doctest.h>

#include "model/train/backend.h"
#include "model/words/random.h"

using namespace tarrean;

DOCTEST_TEST_CASE(
    "a product in the type that trains is that in float32, at any sizes and layouts, with or without a sum") {
  prepare_torch();
  at::manual_seed(1);
  // Without instructions for bfloat16, LibTorch also sums in it, and strays further.
  const at::ScalarType type = fastest_type(at::kCPU);
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    DOCTEST_CAPTURE(round);
    const auto any_size = [&] { return random.pick(std::array{32, 32, 64, 96, 160, 288, 40}); };
    const bool stacked = random.chance(0.3);
    // A part of a wider matrix, by rows or by columns.
    const auto any_matrix = [&](int rows, int columns) {
      const at::Tensor wide = at::randn({2, 2 + std::max(rows, columns), 296}).to(type);
      const at::Tensor part =
          (random.chance(0.5) ? wide : wide.mT()).narrow(1, 1, rows).narrow(2, 1, columns);
      return stacked ? part : part[1];
    };
    const int rows = any_size(), inner = any_size(), columns = any_size();
    const at::Tensor left = any_matrix(rows, inner), right = any_matrix(inner, columns);
    at::Tensor expected = left.to(at::kFloat).matmul(right.to(at::kFloat)), added;
    if (random.chance(0.6)) {
      added = random.chance(0.5) ? any_matrix(rows, columns) : at::randn({columns}).to(type);
      expected = 0.5 * expected - 3 * added.to(at::kFloat);
    }
    const at::Tensor found =
        added.defined() ? add_product(added, left, right, -3, 0.5) : product(left, right);
    DOCTEST_REQUIRE(found.sizes() == expected.sizes());
    DOCTEST_CHECK(((found - expected).abs().max() / expected.abs().max()).item<double>() < 0.02);
  }
}
