#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/randn.h>

// LibTorch has a CHECK of its own.
#define DOCTEST_CONFIG_NO_SHORT_MACRO_NAMES
#include <doctest/doctest.h>

#include "model/train/backend.h"
#include "model/train/layers.h"

using namespace tarrean;

DOCTEST_TEST_CASE(
    "the fused steps give the plain operations' results and gradients, in float32 and bfloat16") {
  prepare_torch();
  NetworkSizes sizes{2, 64, 2, 32};
  DOCTEST_SUBCASE("a window shorter than a segment") {}
  DOCTEST_SUBCASE("a head too narrow to fuse") { sizes = {2, 64, 4, 32}; }
  DOCTEST_SUBCASE("a longer window, and a wider head") { sizes = {2, 64, 1, 96}; }
  const Tensors weights = initial_weights(sizes, 1);
  std::vector<std::int64_t> rows;
  for (int i = 0; i < 2 * 80 * 3; ++i) rows.push_back(i * i % 101);
  const at::Tensor direction = at::randn({2 * 80, 64});
  const auto results = [&](bool fused, at::ScalarType type) {
    Parameters parameters = to_parameters(weights);
    for (auto& [name, weight] : parameters)
      weight = weight.to(name.ends_with(".table") ? at::kFloat : type).requires_grad_();
    const at::Tensor& table = parameters.at("features.table");
    const at::Tensor words = fused ? sum_rows(table, rows, 3, type)
                                   : table.index_select(0, to_torch(rows, at::kCPU)).view({-1, 3, 64}).sum(1);
    Layers::Memory memory;
    const Layers layers(sizes, {.fused = fused}, at::kCPU);
    layers.apply(parameters, words.narrow(0, 0, 2 * 33), 2, memory);  // so that there is a past
    const at::Tensor stream = layers.apply(parameters, words, 2, memory);
    (stream * direction).sum().backward();
    std::map<std::string, at::Tensor> all{{"stream", stream}};
    for (const auto& [name, weight] : parameters) {
      if (weight.grad().defined()) all[name] = weight.grad();
    }
    return all;
  };
  const auto expected = results(false, at::kFloat);
  for (const auto& [type, most] : {std::pair{at::kFloat, 1e-3}, {at::kBFloat16, 0.12}}) {
    const auto found = results(true, type);
    DOCTEST_REQUIRE(found.size() == expected.size());
    for (const auto& entry : expected) {
      DOCTEST_CAPTURE(entry.first);
      DOCTEST_CHECK(((found.at(entry.first) - entry.second).norm() / entry.second.norm()).item<double>() <
                    most);
    }
  }
}
