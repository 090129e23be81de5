#include "model/train/fused/row_kernels.h"

#include <algorithm>
#include <vector>

#include "model/train/fused/row_loops.h"
#include "model/weights/network_layout.h"

namespace tarrean::fused {
namespace {

int width_of(T tensor) { return int(tensor.size(-1)); }

template <class V>
struct Rows {
  explicit Rows(T tensor) : first(static_cast<V*>(tensor.data_ptr())), width(tensor.size(-1)) {
    TORCH_CHECK(tensor.is_contiguous() && tensor.element_size() == sizeof(V));
  }
  V* operator[](std::int64_t row) const { return first + row * width; }

  V* first;
  std::int64_t width;
};

/// Calls `work` with each row's number, and that row of each tensor.
template <class Work, class... Others>
void for_each_row(Work work, T first, const Others&... others) {
  const auto run = [&, count = first.numel() / first.size(-1)](const auto&... rows) {
    for (std::int64_t row = 0; row < count; ++row) work(row, rows[row]...);
  };
  first.scalar_type() == at::kFloat ? run(Rows<float>(first), Rows<float>(others)...)
                                    : run(Rows<Half>(first), Rows<Half>(others)...);
}

TARREAN_WIDEST_VECTORS void adam_loop(std::int64_t n, float* values, const float* gradient, float* mean,
                                      float* square, float scale, float keep_mean, float keep_square,
                                      float decay, float rate) {
#pragma omp simd
  for (std::int64_t i = 0; i < n; ++i) {
    const float scaled = scale * gradient[i];
    mean[i] = keep_mean * mean[i] + (1 - keep_mean) * scaled;
    square[i] = keep_square * square[i] + (1 - keep_square) * scaled * scaled;
    values[i] = decay * values[i] - rate * mean[i] / (std::sqrt(square[i]) + 1e-7F);
  }
}

}  // namespace

void normalise(T rows, T normalised, T scales) {
  for_each_row([n = width_of(rows), scale = Rows<float>(scales).first](
                   auto row, auto* x, auto* y) { scale[row] = normalise_row(n, x, y, norm_epsilon); },
               rows, normalised);
}

void normalise_backward(T of_normalised, T normalised, T scales, T of_rows) {
  for_each_row(
      [n = width_of(of_rows), scale = Rows<float>(scales).first](auto row, auto* of_y, auto* y, auto* of_x) {
        normalise_row_backward(n, of_y, y, scale[row], of_x);
      },
      of_normalised, normalised, of_rows);
}

void open_gates(T both, T bias, T gates, T reset) {
  for_each_row(
      [n = width_of(both) / 2, biases = bias.data_ptr()]<class V>(auto, V* inputs, V* opened, V* kept) {
        open_row(n, inputs, static_cast<V*>(biases), opened, kept);
      },
      both, gates, reset);
}

void blend(T both, T gates, T candidate, T stream) {
  for_each_row([n = width_of(stream)](auto, auto* x, auto* opened, auto* t,
                                      auto* out) { blend_row(n, x, opened + n, t, out); },
               both, gates, candidate, stream);
}

void blend_backward(T of_stream, T both, T gates, T candidate, T of_candidate, T of_gates) {
  for_each_row([n = width_of(of_stream)](
                   auto, auto* of_out, auto* x, auto* opened, auto* t, auto* of_t,
                   auto* of_opened) { blend_row_backward(n, of_out, x, opened + n, t, of_t, of_opened + n); },
               of_stream, both, gates, candidate, of_candidate, of_gates);
}

void open_gates_backward(T of_stream, T both, T gates, T of_reset, T of_gates) {
  for_each_row([n = width_of(of_stream)](auto, auto*... rows) { open_row_backward(n, rows...); }, of_stream,
               both, gates, of_reset, of_gates);
}

void sum_rows(T table, T rows, T sums) {
  const Rows<float> values(table);
  const Rows<std::int64_t> indices(rows);
  std::vector<float> room(values.width);
  for_each_row(
      [&](auto row, auto* sum) {
        gather_row(int(values.width), values.first, indices[row], int(indices.width), room.data(), sum);
      },
      sums);
}

void sum_rows_backward(T of_sums, T rows, T of_table) {
  const Rows<float> values(of_table);
  const Rows<std::int64_t> indices(rows);
  for_each_row(
      [&](auto row, auto* of_sum) {
        scatter_row(int(values.width), of_sum, indices[row], int(indices.width), values.first);
      },
      of_sums);
}

void muon_directions(T gradient, T momentum, float scale, float keep, T directions) {
  const int n = width_of(directions);
  for_each_row(
      [&, gradients = Rows<float>(gradient).first, momenta = Rows<float>(momentum).first](auto row,
                                                                                          auto* direction) {
        nesterov_row(n, gradients + row * n, momenta + row * n, (1 - keep) * scale, keep, direction);
      },
      directions);
}

void descend(T values, T change, float decay, float rate) {
  for_each_row([&, all = Rows<float>(values)](
                   auto row, auto* of_row) { descend_row(int(all.width), all[row], of_row, decay, rate); },
               change);
}

void adam(T values, T gradient, T mean, T square, float scale, float keep_mean, float keep_square,
          float decay, float rate) {
  adam_loop(values.numel(), Rows<float>(values).first, Rows<float>(gradient).first, Rows<float>(mean).first,
            Rows<float>(square).first, scale, keep_mean, keep_square, decay, rate);
}

}  // namespace tarrean::fused
