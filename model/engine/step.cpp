#include "model/engine/step.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/engine/kernels.h"

namespace tarrean {
namespace {

Tensor transposed(const Tensor& matrix) {
  const std::int64_t rows = matrix.shape[0], columns = matrix.shape[1];
  Tensor result{{columns, rows}, std::vector<float>(matrix.values.size())};
  for (std::int64_t i = 0; i < rows * columns; ++i)
    result.values[i % columns * rows + i / columns] = matrix.values[i];
  return result;
}

class StepBuilder {
 public:
  StepBuilder(const NetworkSizes& sizes, const Tensors& weights, Engine& engine)
      : sizes_(sizes), weights_(weights), engine_(engine), codes_(transposed(distance_codes(sizes))) {}

  void build() {
    using namespace word_row;
    engine_.begin(weights_.at("features.table").unpacked());
    for (layer_ = 0; layer_ < sizes_.layers; ++layer_) {
      prefix_ = fmt::format("layers.{}.attention.", layer_);
      engine_.add(queries_keys_and_values());
      engine_.add(attention());
      add_gate(weight("out"));

      prefix_ = fmt::format("layers.{}.feed.", layer_);
      engine_.add(after_norm("in", Finish::relu));
      engine_.add(product("out", wide, sublayer));
      add_gate();
    }
    prefix_ = "reader.";
    engine_.add(after_norm("in", Finish::keep));
  }

 private:
  Tensor weight(const std::string& name) const { return weights_.at(prefix_ + name).unpacked(); }
  float sharpness() const { return 1 / std::sqrt(float(sizes_.head_width())); }

  Product product(const std::string& name, int input, int output, Finish finish = Finish::keep) const {
    Product product{weight(name), {}, input, output, false, finish, layer_};
    if (weights_.contains(prefix_ + name + "_bias")) product.bias = weight(name + "_bias").values;
    product.bias.resize(product.matrix.shape[0]);
    return product;
  }

  /// RMSNorm's gain is folded into the matrix.
  Product after_norm(const std::string& name, Finish finish) const {
    Product result = product(name, word_row::stream, word_row::wide, finish);
    result.normalised = true;
    const std::vector<float> gain = weight("gain").values;
    for (std::size_t first = 0; first < result.matrix.values.size(); first += sizes_.width)
      kernels::scale(std::span(result.matrix.values).subspan(first, sizes_.width), gain.data());
    return result;
  }

  /// The queries come out with the content bias added, and scaled for the softmax.
  Product queries_keys_and_values() const {
    Product result = after_norm("qkv", Finish::remember);
    std::ranges::copy(weight("content_bias").values, result.bias.begin());
    const float factor = sharpness();
    for (float& value : std::span(result.bias).first(sizes_.width)) value *= factor;
    for (float& value : std::span(result.matrix.values).first(sizes_.width * sizes_.width)) value *= factor;
    return result;
  }

  /// Distances are scored by those same queries, so their bias makes up for the content bias.
  RingAttention attention() const {
    const std::size_t width = sizes_.width, head = sizes_.head_width(), window = sizes_.window;
    const std::vector<float> own = weight("distance_bias").values, content = weight("content_bias").values;
    RingAttention result{layer_, std::vector<float>(window * width),
                         std::vector<float>(window * sizes_.heads)};
    const std::vector<float> keys =
        kernels::multiply_floats(weight("distance").values.data(), width, width, codes_);
    const float factor = sharpness();
    for (std::size_t output = 0; output < width; ++output) {
      for (std::size_t distance = 0; distance < window; ++distance) {
        const float key = keys[output * window + distance];
        const std::size_t row = output / head * window + distance;
        result.distance_keys[row * head + output % head] = key;
        result.distance_bias[row] += key * (own[output] - content[output]) * factor;
      }
    }
    return result;
  }

  /// Both matrices take the sublayer's result in the second half of each row. Nothing else does, so a square
  /// matrix that comes `before` them is multiplied into those halves, and costs a step nothing.
  void add_gate(const Tensor& before = {}) {
    const std::ptrdiff_t width = sizes_.width;
    const auto folded = [&](Product gate) {
      if (before.values.empty()) return gate;
      float* const halves = &gate.matrix.values[width];
      const std::ptrdiff_t rows = gate.matrix.shape[0];
      const std::vector<float> both = kernels::multiply_floats(halves, rows, 2 * width, before);
      for (std::ptrdiff_t row = 0; row < rows; ++row)
        std::copy_n(&both[row * width], width, halves + row * 2 * width);
      return gate;
    };
    engine_.add(folded(product("gates", word_row::stream, word_row::reset, Finish::gate)));
    // Trained on [reset; sublayer], which the row holds the other way round.
    Product candidate = folded(product("candidate", word_row::sublayer, word_row::wide, Finish::blend));
    for (auto row = candidate.matrix.values.begin(); row != candidate.matrix.values.end(); row += 2 * width)
      std::swap_ranges(row, row + width, row + width);
    engine_.add(candidate);
  }

  const NetworkSizes& sizes_;
  const Tensors& weights_;
  Engine& engine_;
  Tensor codes_;  // [width, window]
  int layer_ = 0;
  std::string prefix_;
};

}  // namespace

void build_step(const NetworkSizes& sizes, const Tensors& weights, Engine& engine) {
  StepBuilder(sizes, weights, engine).build();
}

}  // namespace tarrean
