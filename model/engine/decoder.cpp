#include "model/engine/decoder.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "model/engine/kernels.h"

namespace tarrean {
namespace {

void add_rows(const std::vector<float>& table, std::span<const std::int32_t> rows, std::span<float> sum) {
  for (const std::int32_t row : rows) {
    const float* values = &table[row * sum.size()];
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += values[i];
  }
}

void relu(std::span<const float> values, float* result) {
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = std::max(values[i], 0.0F);
}

}  // namespace

Decoder::Decoder(const EngineWeights& weights)
    : weights_(weights),
      width_(weights.sizes.width),
      slots_(weights.sizes.window + most_cut_back),
      caches_(std::size_t(weights.sizes.layers) * weights.sizes.heads, {{slots_, weights.sizes.head_width()},
                                                                        {weights.sizes.head_width(), slots_},
                                                                        std::vector<float>(slots_)}),
      joined_(2 * width_),
      wide_(weights.sizes.feed_width()),
      mixed_(width_),
      gates_(2 * width_),
      kept_(width_),
      scores_(slots_),
      by_distance_(weights.sizes.window),
      shared_(weights.sizes.reader_width()),
      hidden_(shared_.size()),
      logits_(largest_field) {}

// Reads the queries, keys and values in `wide_`, and writes this head's part of `mixed_`.
void Decoder::attend(const EngineWeights::Layer& layer, int head, HeadCache& cache) {
  const std::size_t size = weights_.sizes.head_width(), from = head * size;
  const int window = weights_.sizes.window;
  float* const query = &wide_[from];
  cache.keys.set_row(next_slot_, {query + width_, size});
  cache.value_scales[next_slot_] = cache.values.set_column(next_slot_, {query + 2 * width_, size});

  kernels::multiply(layer.distances[head], query, 1, by_distance_.data());
  for (std::size_t i = 0; i < size; ++i) query[i] += layer.content_bias[from + i];
  kernels::multiply(cache.keys, query, 1, scores_.data());

  // The window ends at this word's slot, and may wrap. The slots after it hold what a cut-back would need.
  const float sharpness = 1 / std::sqrt(float(size));
  const int oldest = (next_slot_ + 1 + most_cut_back) % slots_;
  const int before_wrap = std::min(window, slots_ - oldest);
  const auto add_distances = [&](float* scores, const float* distances, int count) {
    for (int i = 0; i < count; ++i) scores[i] = (scores[i] + distances[i]) * sharpness;
  };
  add_distances(&scores_[oldest], by_distance_.data(), before_wrap);
  add_distances(scores_.data(), by_distance_.data() + before_wrap, window - before_wrap);
  const int hidden_before_wrap = std::min(most_cut_back, slots_ - 1 - next_slot_);
  std::fill_n(scores_.begin() + next_slot_ + 1, hidden_before_wrap, -INFINITY);
  std::fill_n(scores_.begin(), most_cut_back - hidden_before_wrap, -INFINITY);

  const float total = kernels::exponentiate(scores_);
  for (int slot = 0; slot < slots_; ++slot) scores_[slot] *= cache.value_scales[slot];
  kernels::multiply(cache.values, scores_.data(), 1 / total, &mixed_[from]);
}

void Decoder::gate(const EngineWeights::Gate& gate) {
  kernels::multiply(gate.gates, joined_.data(), 1, gates_.data());
  kernels::sigmoid(gates_);
  std::ranges::copy(stream(), kept_.begin());
  for (std::size_t i = 0; i < width_; ++i) joined_[i] *= gates_[i];
  kernels::multiply(gate.candidate, joined_.data(), 1, mixed_.data());
  std::ranges::copy(kept_, joined_.begin());
  kernels::blend(stream(), &gates_[width_], mixed_.data());
}

void Decoder::step(const Features& features) {
  const auto multiply_normalised = [&](const PackedMatrix& matrix, std::vector<float>& output) {
    kernels::multiply(matrix, joined_.data(), kernels::inverse_rms(stream()), output.data());
  };
  std::ranges::fill(stream(), 0);
  add_rows(weights_.feature_table, features, stream());
  auto cache = caches_.begin();
  for (const EngineWeights::Layer& layer : weights_.layers) {
    multiply_normalised(layer.qkv, wide_);
    for (int head = 0; head < weights_.sizes.heads; ++head) attend(layer, head, *cache++);
    kernels::multiply(layer.attention_out, mixed_.data(), 1, sublayer());
    gate(layer.attention_gate);

    multiply_normalised(layer.feed_in, wide_);
    relu(wide_, wide_.data());
    kernels::multiply(layer.feed_out, wide_.data(), 1, sublayer());
    gate(layer.feed_gate);
  }
  multiply_normalised(weights_.reader, shared_);
  next_slot_ = (next_slot_ + 1) % slots_;
  behind_ = std::max(0, behind_ - 1);
  begin_word();
}

void Decoder::cut_back(int words) {
  if (words < 0 || behind_ + words > most_cut_back)
    throw std::logic_error("the ring no longer holds those words");
  behind_ += words;
  next_slot_ = (next_slot_ + slots_ - words) % slots_;
}

void Decoder::begin_word() { std::ranges::copy(shared_, hidden_.begin()); }

std::span<const float> Decoder::read(Field field, const Links& links) {
  add_rows(weights_.link_table, links, hidden_);
  relu(hidden_, wide_.data());
  kernels::multiply(weights_.heads[index_of(field)], wide_.data(), 1, logits_.data());
  return std::span(logits_).first(size_of(field));
}

}  // namespace tarrean
