#include "model/train/fused/attention_kernel.h"

#include <algorithm>
#include <vector>

#include "model/train/fused/row_loops.h"
#include "model/train/fused/small_product.h"

namespace tarrean::fused {
namespace {

constexpr int block = 32;

/// Of float32, with rows that begin on cache lines.
class Matrix {
 public:
  Matrix(int rows, int columns) : columns_(columns), lines_(std::size_t(rows) * columns / 16) {}

  float* operator[](std::ptrdiff_t row) { return lines_.front().values + row * columns_; }
  void clear() { std::ranges::fill(lines_, Line{}); }

  Strided left(int row = 0) { return {(*this)[row], columns_, 1}; }
  Strided transposed(int column = 0) { return {(*this)[0] + column, 1, columns_}; }
  RowMajor<const float> right(int row = 0, int column = 0) { return {(*this)[row] + column, columns_}; }
  RowMajor<float> result(int row = 0) { return {(*this)[row], columns_}; }

 private:
  struct alignas(64) Line {
    float values[16];
  };
  std::ptrdiff_t columns_;
  std::vector<Line> lines_;
};

template <class From, class To>
TARREAN_WIDEST_VECTORS void copy_rows(int rows, int n, const From* from, std::ptrdiff_t from_step, To* to,
                                      std::ptrdiff_t to_step) {
  for (int row = 0; row < rows; ++row) {
#pragma omp simd
    for (int i = 0; i < n; ++i) put(to + row * to_step, i, get(from + row * from_step, i));
  }
}

/// `rows` and `columns` are multiples of 16.
TARREAN_WIDEST_VECTORS void transpose(int rows, int columns, const float* from, float* to) {
  for (int row = 0; row < rows; row += 16) {
    for (int column = 0; column < columns; ++column) {
#pragma omp simd
      for (int i = row; i < row + 16; ++i) to[column * rows + i] = from[i * columns + column];
    }
  }
}

/// One lane's words as one head sees them. `V` is the tensors' type.
template <class V>
class Head {
 public:
  Head(const AttentionTensors& inputs, const AttentionRecord& record)
      : inputs_(inputs),
        record_(record),
        width(int(inputs.distances.size(0))),
        window(int(inputs.distances.size(1))),
        size(int(record.keys.size(2))),
        heads(width / size),
        lanes(int(record.keys.size(0)) / heads),
        segment(int(inputs.projected.size(0)) / lanes),
        words(int(record.shares.size(1))) {}

  void choose(int head, int lane) {
    column = head * size;
    first_word = std::ptrdiff_t(lane) * segment;
    batch = head * lanes + lane;
    if (lane == 0)
      copy_rows(size, window, data(inputs_.distances) + column * window, window, distances[0], window);
    for (int word = 0; word < segment; ++word) {
      const V* query = projected() + 3 * width * word;
      add_and_scale_row(size, query, data(inputs_.content_bias) + column, scale, content_queries[word]);
      add_and_scale_row(size, query, data(inputs_.distance_bias) + column, scale, distance_queries[word]);
    }
  }

  /// Reads the record's keys and values, the past included. One row is left before them, so that the
  /// segment's own begin on a block.
  void read_record() {
    copy_rows(window - 1 + segment, size, of_batch(record_.keys), size, keys[1], size);
    copy_rows(window - 1 + segment, size, of_batch(record_.values), size, values[1], size);
  }

  static V* data(T tensor) { return static_cast<V*>(tensor.data_ptr()); }
  V* of_batch(T tensor) const { return data(tensor) + batch * tensor.stride(0); }
  V* first_row_of(T tensor) const { return data(tensor) + first_word * tensor.size(1) + column; }
  V* projected() const { return first_row_of(inputs_.projected); }

 private:
  const AttentionTensors& inputs_;
  const AttentionRecord& record_;

 public:
  const int width, window, size, heads, lanes, segment, words, reach = window + block;
  const float scale = 1 / std::sqrt(float(size));
  std::ptrdiff_t column = 0, first_word = 0, batch = 0;
  Matrix content_queries{words, size}, distance_queries{words, size}, distances{size, window};
  Matrix keys{window + words, size}, values{window + words, size};
};

void clear_outside(float* row, int word, int window) {
  std::fill(row, row + word + 1, 0.F);
  std::fill(row + word + 1 + window, row + window + block, 0.F);
}

template <class V>
void attend_as(const AttentionTensors& inputs, const AttentionRecord& record, T past_keys, T past_values,
               T mixed) {
  Head<V> head(inputs, record);
  const int size = head.size, window = head.window, reach = head.reach, past = window - 1;
  Matrix keys_across(size, window + head.words), scores(block, reach), by_distance(block, window),
      sums(head.words, size);
  for (int batch = 0; batch < head.heads * head.lanes; ++batch) {
    head.choose(batch / head.lanes, batch % head.lanes);
    const auto gather = [&](T before, int column, T all) {
      std::copy_n(head.of_batch(before), past * size, head.of_batch(all));
      copy_rows(head.segment, size, head.projected() + column, 3 * head.width,
                head.of_batch(all) + past * size, size);
    };
    gather(past_keys, head.width, record.keys);
    gather(past_values, 2 * head.width, record.values);
    head.read_record();
    transpose(window + head.words, size, head.keys[0], keys_across[0]);
    for (int first = 0; first < head.words; first += block) {
      multiply({block, size, reach}, head.content_queries.left(first), keys_across.right(0, first),
               scores.result());
      multiply({block, size, window}, head.distance_queries.left(first), head.distances.right(),
               by_distance.result());
      for (int word = 0; word < block; ++word) {
        softmax_row(window, scores[word] + word + 1, by_distance[word]);
        clear_outside(scores[word], word, window);
      }
      copy_rows(1, block * reach, scores[0], 0, head.of_batch(record.shares) + first * reach, 0);
      multiply({block, reach, size}, scores.left(), head.values.right(first), sums.result(first));
    }
    copy_rows(head.segment, size, sums[0], size, head.first_row_of(mixed), head.width);
  }
}

/// All `gradients` but the first are of float32, and start at 0.
template <class V>
void attend_backward_as(const AttentionTensors& inputs, const AttentionRecord& record, T of_mixed,
                        const AttentionTensors& gradients) {
  Head<V> head(inputs, record);
  const int size = head.size, window = head.window, reach = head.reach, words = head.words;
  Matrix values_across(size, window + words), distances_down(window, size), of_sums(words, size);
  Matrix shares(block, reach), of_scores(block, reach), by_distance(block, window);
  Matrix of_content(words, size), of_distance(words, size), of_keys(words, size), of_values(words, size);
  for (int batch = 0; batch < head.heads * head.lanes; ++batch) {
    head.choose(batch / head.lanes, batch % head.lanes);
    head.read_record();
    transpose(window + words, size, head.values[0], values_across[0]);
    if (batch % head.lanes == 0) transpose(size, window, head.distances[0], distances_down[0]);
    copy_rows(head.segment, size, head.first_row_of(of_mixed), head.width, of_sums[0], size);
    of_keys.clear();
    of_values.clear();
    const RowMajor<float> of_distances{Head<float>::data(gradients.distances) + head.column * window, window};
    for (int first = 0; first < words; first += block) {
      copy_rows(1, block * reach, head.of_batch(record.shares) + first * reach, 0, shares[0], 0);
      multiply({block, size, reach}, of_sums.left(first), values_across.right(0, first), of_scores.result());
      for (int word = 0; word < block; ++word) {
        softmax_row_backward(window, shares[word] + word + 1, of_scores[word] + word + 1, by_distance[word]);
        clear_outside(of_scores[word], word, window);
      }
      multiply({block, reach, size}, of_scores.left(), head.keys.right(first), of_content.result(first));
      multiply({block, window, size}, by_distance.left(), distances_down.right(), of_distance.result(first));
      multiply({size, block, window}, {head.distance_queries[first], 1, size}, by_distance.right(),
               of_distances, true);
      // The past takes no gradient.
      const int own = std::min(first + block, reach), from = reach - own, to = first + block - own;
      multiply({own, block, size}, of_scores.transposed(from), head.content_queries.right(first),
               of_keys.result(to), true);
      multiply({own, block, size}, shares.transposed(from), of_sums.right(first), of_values.result(to), true);
    }
    V* const of_projected = head.first_row_of(gradients.projected);
    for (int word = 0; word < head.segment; ++word) {
      queries_row_backward(size, of_content[word], of_distance[word], head.scale,
                           of_projected + 3 * head.width * word,
                           Head<float>::data(gradients.content_bias) + head.column,
                           Head<float>::data(gradients.distance_bias) + head.column);
    }
    copy_rows(head.segment, size, of_keys[0], size, of_projected + head.width, 3 * head.width);
    copy_rows(head.segment, size, of_values[0], size, of_projected + 2 * head.width, 3 * head.width);
  }
}

}  // namespace

AttentionRecord attend(const AttentionTensors& inputs, T past_keys, T past_values, T mixed) {
  const auto batch = past_keys.size(0), past = past_keys.size(1), size = past_keys.size(2);
  TORCH_CHECK(can_attend(size, past + 1));
  const auto segment = mixed.numel() / (batch * size);
  AttentionRecord record{mixed.new_empty({batch, past + segment, size}),
                         mixed.new_empty({batch, past + segment, size}),
                         mixed.new_empty({batch, (segment + block - 1) / block * block, past + 1 + block})};
  (mixed.scalar_type() == at::kFloat ? attend_as<float> : attend_as<Half>)(inputs, record, past_keys,
                                                                           past_values, mixed);
  return record;
}

AttentionTensors attend_backward(const AttentionTensors& inputs, const AttentionRecord& record, T of_mixed) {
  const auto sums_for = [](T tensor) { return tensor.new_zeros(tensor.sizes(), at::kFloat); };
  const AttentionTensors gradients{inputs.projected.new_empty(inputs.projected.sizes()),
                                   sums_for(inputs.content_bias), sums_for(inputs.distance_bias),
                                   sums_for(inputs.distances)};
  const auto type = of_mixed.scalar_type();
  (type == at::kFloat ? attend_backward_as<float> : attend_backward_as<Half>)(inputs, record, of_mixed,
                                                                              gradients);
  return {gradients.projected, gradients.content_bias.to(type), gradients.distance_bias.to(type),
          gradients.distances.to(type)};
}

}  // namespace tarrean::fused
