#include "model/engine/engine_weights.h"

#include <fmt/core.h>

#include <numeric>

#include "model/engine/kernels.h"
#include "model/words/word.h"

namespace tarrean {
namespace {

/// The key of each distance depends on no word, so it is projected once, here.
std::vector<PackedMatrix> distance_keys(const NetworkSizes& sizes, const Tensor& codes,
                                        const Tensor& projection, const std::vector<float>& bias) {
  const std::size_t head = sizes.head_width();
  const PackedMatrix packed(projection);
  std::vector<PackedMatrix> heads(sizes.heads, PackedMatrix(sizes.window, sizes.head_width()));
  std::vector<float> keys(sizes.width);
  for (int distance = 0; distance < sizes.window; ++distance) {
    kernels::multiply(packed, &codes.values[std::size_t(distance) * sizes.width], 1, keys.data());
    for (std::size_t h = 0; h < heads.size(); ++h) {
      const auto key = std::span(keys).subspan(h * head, head);
      heads[h].set_row(distance, key);
      heads[h].bias[distance] = std::inner_product(key.begin(), key.end(), &bias[h * head], 0.0F);
    }
  }
  return heads;
}

}  // namespace

EngineWeights::EngineWeights(const NetworkSizes& sizes, const Tensors& weights)
    : sizes(sizes),
      feature_table(weights.at("features.table").values),
      reader(weights.at("reader.in"), weights.at("reader.gain").values),
      link_table(weights.at("reader.table").values) {
  const Tensor codes = distance_codes(sizes);
  for (int layer = 0; layer < sizes.layers; ++layer) {
    const auto of = [&](std::string_view sublayer, std::string_view name) -> const Tensor& {
      return weights.at(fmt::format("layers.{}.{}.{}", layer, sublayer, name));
    };
    const auto gate = [&](std::string_view sublayer) {
      return Gate{PackedMatrix(of(sublayer, "gates"), {}, of(sublayer, "gates_bias").values),
                  PackedMatrix(of(sublayer, "candidate"))};
    };
    layers.push_back({
        PackedMatrix(of("attention", "qkv"), of("attention", "gain").values),
        of("attention", "content_bias").values,
        distance_keys(sizes, codes, of("attention", "distance"), of("attention", "distance_bias").values),
        PackedMatrix(of("attention", "out")),
        gate("attention"),
        PackedMatrix(of("feed", "in"), of("feed", "gain").values, of("feed", "in_bias").values),
        PackedMatrix(of("feed", "out")),
        gate("feed"),
    });
  }
  for (const std::string_view field : field_names) {
    heads.emplace_back(weights.at(fmt::format("heads.{}.out", field)), std::span<const float>(),
                       weights.at(fmt::format("heads.{}.bias", field)).values);
  }
}

}  // namespace tarrean
