#include "model/train/attention.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/randn.h>

// LibTorch has a CHECK of its own.
#define DOCTEST_CONFIG_NO_SHORT_MACRO_NAMES
#include <doctest/doctest.h>

#include "model/train/backend.h"

using namespace tarrean;

namespace {

/// Word by word, with gradients by autograd.
at::Tensor plain_attention(const WindowAttention& given, const at::Tensor& past_keys,
                           const at::Tensor& past_values) {
  const at::Tensor keys = at::cat({past_keys, given.keys}, 1),
                   values = at::cat({past_values, given.values}, 1);
  const auto window = given.distances.size(2);
  std::vector<at::Tensor> rows;
  for (int i = 0; i < given.keys.size(1); ++i) {
    const at::Tensor scores = given.content_queries.narrow(1, i, 1).bmm(keys.narrow(1, i, window).mT()) +
                              given.distance_queries.narrow(1, i, 1).bmm(given.distances);
    rows.push_back(scores.softmax(-1).bmm(values.narrow(1, i, window)));
  }
  return at::cat(rows, 1);
}

}  // namespace

DOCTEST_TEST_CASE("attention and its gradients are those of the plain formula, at any segment and window") {
  prepare_torch();
  for (const auto& [segment, window] : {std::pair{1, 32}, {50, 32}, {150, 32}, {128, 160}}) {
    const auto drawn = [](int rows, int columns) { return at::randn({3, rows, columns}).requires_grad_(); };
    const WindowAttention given{drawn(segment, 4), drawn(segment, 4), drawn(4, window), drawn(segment, 4),
                                drawn(segment, 4)};
    at::Tensor past_keys = at::randn({3, window - 1, 4}), past_values = at::randn({3, window - 1, 4});
    const at::Tensor direction = at::randn({3, segment, 4});
    const auto with_gradients = [&](const at::Tensor& mixed) {
      (mixed * direction).sum().backward();
      std::vector<at::Tensor> all{mixed.flatten()};
      for (const at::Tensor& input :
           {given.content_queries, given.distance_queries, given.distances, given.keys, given.values})
        all.push_back(std::exchange(input.mutable_grad(), {}).flatten());
      return at::cat(all);
    };
    const at::Tensor expected = with_gradients(plain_attention(given, past_keys, past_values));
    const double error =
        (with_gradients(given.mix(past_keys, past_values)) - expected).abs().max().item<double>();
    DOCTEST_CHECK(error < 1e-3);
  }
}
