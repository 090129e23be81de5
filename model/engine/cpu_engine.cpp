#include "model/engine/cpu_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "model/engine/huge_pages.h"
#include "model/engine/kernels.h"

namespace tarrean {
namespace {

/// Bytes for a layer's heads, with one matrix each of `rows` by the head's width, or the other way round.
std::size_t head_matrix_bytes(const NetworkSizes& sizes, std::size_t rows) {
  return (rows + 8) * (sizes.width + 8 * sizes.heads);
}

struct PackedProduct {
  PackedMatrix matrix;
  Product use;  // without its weights
};

struct PackedAttention {
  int layer;
  std::vector<PackedMatrix> distances;  // for each head, [window, head width]
};

class CpuRing final : public KeyRing {
  HugePages pages_;

 public:
  /// Each member has one entry for each head.
  struct Layer {
    std::vector<PackedMatrix> keys;  // [slots, head width]
    std::vector<std::pmr::vector<float>> value_scales;
    std::vector<PackedMatrix> values;  // [head width, slots]
  };

  CpuRing(const NetworkSizes& sizes, int slots)
      : pages_(2 * sizes.layers * head_matrix_bytes(sizes, slots)), layers(sizes.layers) {
    for (Layer& layer : layers) {
      for (int head = 0; head < sizes.heads; ++head)
        layer.keys.emplace_back(slots, sizes.head_width(), Bits::seven, pages_.memory());
      for (int head = 0; head < sizes.heads; ++head) {
        layer.value_scales.emplace_back(slots, pages_.memory());
        layer.values.emplace_back(sizes.head_width(), slots, Bits::seven, pages_.memory());
      }
    }
  }

  std::vector<Layer> layers;
};

class CpuEngine final : public Engine {
  WeightFormat format_;
  HugePages pages_;
  std::size_t bytes_ = 0;

 public:
  CpuEngine(const NetworkSizes& sizes, WeightFormat format)
      : format_(format),
        pages_(sizes.layers *
               (27UL * sizes.width * (sizes.width + 8) + head_matrix_bytes(sizes, sizes.window))),
        sizes(sizes) {}

  void begin(const Tensor& features) override { table = features.values; }

  void add(const Product& product) override {
    const Bits narrow = product.finish == Finish::gate ? Bits::four : Bits::six;
    PackedMatrix matrix(int(product.matrix.shape[0]), int(product.matrix.shape[1]),
                        format_ == WeightFormat::narrow ? narrow : Bits::seven, pages_.memory());
    matrix.set_rows(product.matrix.values, product.bias);
    bytes_ += std::span(matrix.lines).size_bytes();
    operations.emplace_back(PackedProduct{
        std::move(matrix),
        {{}, {}, product.input, product.output, product.normalised, product.finish, product.layer}});
    if (product.finish == Finish::remember) remembered = operations.size();
  }

  void add(const RingAttention& attention) override {
    PackedAttention packed{attention.layer};
    const std::size_t window = sizes.window, values = window * sizes.head_width();
    for (int head = 0; head < sizes.heads; ++head) {
      packed.distances.emplace_back(sizes.window, sizes.head_width(), Bits::seven, pages_.memory())
          .set_rows(std::span(attention.distance_keys).subspan(head * values, values),
                    std::span(attention.distance_bias).subspan(head * window, window));
      bytes_ += std::span(packed.distances.back().lines).size_bytes();
    }
    operations.emplace_back(std::move(packed));
  }

  std::unique_ptr<KeyRing> new_ring() const override { return std::make_unique<CpuRing>(sizes, slots); }
  std::unique_ptr<Workspace> new_workspace(int most_rows) const override;
  bool gains_from_batching() const override { return outgrows_cache(sizes); }

  std::size_t bytes_in_host_memory() const override { return bytes_; }

  std::string description() const override {
    return fmt::format("{}, {} weights", kernels::instruction_set(),
                       format_ == WeightFormat::narrow ? "4- and 6-bit" : "7-bit");
  }

  const NetworkSizes sizes;
  const int slots = sizes.window + spare_slots;
  std::vector<float> table;
  std::vector<std::variant<PackedProduct, PackedAttention>> operations;
  std::size_t remembered = 0;  // after so many operations, the ring has all that it needs of a word
};

class CpuWorkspace final : public Workspace {
 public:
  CpuWorkspace(const CpuEngine& engine, std::size_t most_rows)
      : engine_(engine),
        width_(engine.sizes.width),
        head_width_(engine.sizes.head_width()),
        stride_(word_row::length * width_ + 16),  // an odd number of cache lines spreads rows over the cache
        floats_(most_rows * stride_),
        groups_(most_rows * engine.sizes.feed_width() / kernels::InputGroup::size),
        sums_(most_rows),
        scores_(std::size_t(engine.sizes.heads) * engine.slots),
        by_distance_(most_rows * engine.sizes.heads * engine.sizes.window) {}

  void step(std::span<const StepRow> rows) override {
    for (; !rows.empty(); rows = rows.subspan(rows_.size())) {
      rows_ = rows.first(std::min(rows.size(), sums_.size()));
      step_rows();
    }
  }

 private:
  void step_rows() {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      std::ranges::fill(part(row, word_row::stream), 0);
      kernels::add_rows(part(row, word_row::stream), engine_.table.data(), *rows_[row].features);
    }
    const bool wanted = std::ranges::any_of(rows_, [](const StepRow& row) { return row.result != nullptr; });
    for (const auto& operation :
         std::span(engine_.operations).first(wanted ? engine_.operations.size() : engine_.remembered))
      std::visit([this](const auto& known) { run(known); }, operation);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].result)
        std::copy_n(part(row, word_row::wide).data(), engine_.sizes.reader_width(), rows_[row].result);
    }
  }

  std::span<float> part(std::size_t row, int first) {
    return {&floats_[row * stride_ + first * width_], width_};
  }

  CpuRing::Layer& memory(std::size_t row, int layer) {
    return static_cast<CpuRing*>(rows_[row].ring)->layers[layer];
  }

  void round(std::size_t row, std::span<const float> input, float factor) {
    sums_[row] = kernels::round_input(input, factor, &groups_[row], rows_.size());
  }

  void multiply(const PackedMatrix& matrix, float* output, std::size_t stride) {
    kernels::multiply_rows(matrix, groups_.data(), {sums_.data(), rows_.size()}, output, stride);
  }

  void run(const PackedProduct& product) {
    const auto& [matrix, use] = product;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::span<const float> input(part(row, use.input).data(), matrix.inputs);
      const float mean_square = use.normalised ? kernels::dot(input, input.data()) / float(width_) : 0;
      round(row, input, use.normalised ? 1 / std::sqrt(mean_square + norm_epsilon) : 1);
    }
    multiply(matrix, part(0, use.output).data(), stride_);
    for (std::size_t row = 0; row < rows_.size(); ++row)
      finish(row, use, {part(row, use.output).data(), std::size_t(matrix.outputs)});
  }

  void finish(std::size_t row, const Product& use, std::span<float> result) {
    switch (use.finish) {
      case Finish::keep:
        break;
      case Finish::relu:
        kernels::relu(result, result.data());
        break;
      case Finish::remember:
        for (int head = 0; head < engine_.sizes.heads; ++head) {
          CpuRing::Layer& stored = memory(row, use.layer);
          const int slot = rows_[row].slot;
          stored.keys[head].set_row(slot, result.subspan(width_ + head * head_width_, head_width_));
          stored.value_scales[head][slot] = stored.values[head].set_column(
              slot, result.subspan(2 * width_ + head * head_width_, head_width_));
        }
        break;
      case Finish::gate:
        kernels::sigmoid(result);
        kernels::scale(part(row, word_row::reset), part(row, word_row::stream).data());
        break;
      case Finish::blend:
        kernels::blend(part(row, word_row::stream), part(row, word_row::update).data(), result.data());
        break;
    }
  }

  /// Each stage takes all heads in turn. They do not depend on each other, so the processor overlaps them.
  void run(const PackedAttention& attention) {
    const std::size_t window = engine_.sizes.window, heads = engine_.sizes.heads;
    const auto of_head = [&](std::size_t row, int first, std::size_t head) {
      return part(row, first).subspan(head * head_width_, head_width_);
    };
    for (std::size_t head = 0; head < heads; ++head) {
      for (std::size_t row = 0; row < rows_.size(); ++row) round(row, of_head(row, word_row::wide, head), 1);
      multiply(attention.distances[head], &by_distance_[head * window], heads * window);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const CpuRing::Layer& stored = memory(row, attention.layer);
      for (std::size_t head = 0; head < heads; ++head)
        kernels::multiply(stored.keys[head], of_head(row, word_row::wide, head).data(), 1,
                          scores(head).data());
      for (std::size_t head = 0; head < heads; ++head)
        confine(scores(head), rows_[row].slot, &by_distance_[(row * heads + head) * window]);
      for (std::size_t head = 0; head < heads; ++head) {
        const float total = kernels::exponentiate(scores(head));
        kernels::scale(scores(head), stored.value_scales[head].data());
        kernels::multiply(stored.values[head], scores(head).data(), 1 / total,
                          of_head(row, word_row::mixed, head).data());
      }
    }
  }

  std::span<float> scores(std::size_t head) {
    return std::span(scores_).subspan(head * engine_.slots, engine_.slots);
  }

  /// The window ends at `slot`, and may wrap. Its scores gain their distances', and the spare slots are
  /// hidden.
  void confine(std::span<float> scores, int slot, const float* by_distance) const {
    const int slots = engine_.slots, window = engine_.sizes.window;
    const int oldest = (slot + 1 + spare_slots) % slots, before_wrap = std::min(window, slots - oldest);
    kernels::add(scores.subspan(oldest, before_wrap), by_distance);
    kernels::add(scores.first(window - before_wrap), by_distance + before_wrap);
    const int hidden_before_wrap = std::min(spare_slots, slots - 1 - slot);
    std::fill_n(scores.begin() + slot + 1, hidden_before_wrap, -INFINITY);
    std::fill_n(scores.begin(), spare_slots - hidden_before_wrap, -INFINITY);
  }

  const CpuEngine& engine_;
  std::size_t width_, head_width_, stride_;
  std::span<const StepRow> rows_;
  std::vector<float> floats_;  // [rows, stride]
  std::vector<kernels::InputGroup> groups_;
  std::vector<float> sums_, scores_, by_distance_;
};

std::unique_ptr<Workspace> CpuEngine::new_workspace(int most_rows) const {
  return std::make_unique<CpuWorkspace>(*this, std::min(most_rows, kernels::most_rows));
}

}  // namespace

std::unique_ptr<Engine> new_cpu_engine(const NetworkSizes& sizes, WeightFormat format) {
  return std::make_unique<CpuEngine>(sizes, format);
}

}  // namespace tarrean
