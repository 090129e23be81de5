#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "base/widest_vectors.h"
#include "model/train/fused/half.h"

// The loops behind row_kernels.h, each over one row, written so that the compiler vectorises them.

namespace tarrean::fused {

/// Within 3 parts in a million. Past ±80 it is that of the limit.
inline float exponential(float x) {
  constexpr float rounder = 0x1.8p23F;  // adding it leaves the nearest whole number in the low bits
  const float twos = (x < -80 ? -80 : x > 80 ? 80 : x) * 1.44269504F, whole = twos + rounder;
  const float r = (twos - (whole - rounder)) * 0.693147181F;
  const float series = 1 + r * (1 + r * (1 / 2.F + r * (1 / 6.F + r * (1 / 24.F + r * (1 / 120.F)))));
  return series * std::bit_cast<float>((std::bit_cast<std::uint32_t>(whole) + 127) << 23);
}
inline float logistic(float x) { return 1 / (1 + exponential(-x)); }

template <class V>
TARREAN_WIDEST_VECTORS float normalise_row(int n, const V* x, V* out, float epsilon) {
  float squares = 0;
#pragma omp simd reduction(+ : squares)
  for (int i = 0; i < n; ++i) squares += get(x, i) * get(x, i);
  const float scale = 1 / std::sqrt(squares / float(n) + epsilon);
#pragma omp simd
  for (int i = 0; i < n; ++i) put(out, i, get(x, i) * scale);
  return scale;
}

template <class V>
TARREAN_WIDEST_VECTORS void normalise_row_backward(int n, const V* of_y, const V* y, float scale, V* of_x) {
  float along = 0;
#pragma omp simd reduction(+ : along)
  for (int i = 0; i < n; ++i) along += get(of_y, i) * get(y, i);
  along /= float(n);
#pragma omp simd
  for (int i = 0; i < n; ++i) put(of_x, i, scale * (get(of_y, i) - along * get(y, i)));
}

template <class V>
TARREAN_WIDEST_VECTORS void open_row(int n, const V* both, const V* bias, V* gates, V* reset) {
#pragma omp simd
  for (int i = 0; i < n; ++i) {
    const float r = logistic(get(gates, i) + get(bias, i));
    put(gates, i, r);
    put(gates, n + i, logistic(get(gates, n + i) + get(bias, n + i)));
    put(reset, i, r * get(both, i));
    put(reset, n + i, get(both, n + i));
  }
}

template <class V>
TARREAN_WIDEST_VECTORS void blend_row(int n, const V* x, const V* z, V* candidate, V* stream) {
#pragma omp simd
  for (int i = 0; i < n; ++i) {
    const float t = 2 * logistic(2 * get(candidate, i)) - 1;
    put(candidate, i, t);
    put(stream, i, get(x, i) + get(z, i) * (t - get(x, i)));
  }
}

template <class V>
TARREAN_WIDEST_VECTORS void blend_row_backward(int n, const V* of_stream, const V* x, const V* z, const V* t,
                                               V* of_t, V* of_z) {
#pragma omp simd
  for (int i = 0; i < n; ++i) {
    const float through = get(of_stream, i) * get(z, i);
    put(of_t, i, through * (1 - get(t, i) * get(t, i)));
    put(of_z, i, through * (1 - get(z, i)) * (get(t, i) - get(x, i)));
  }
}

template <class V>
TARREAN_WIDEST_VECTORS void open_row_backward(int n, const V* of_stream, const V* x, const V* gates,
                                              V* of_reset, V* of_r) {
#pragma omp simd
  for (int i = 0; i < n; ++i) {
    const float r = get(gates, i), through = get(of_reset, i) * r;
    put(of_r, i, through * (1 - r) * get(x, i));
    put(of_reset, i, through + get(of_stream, i) * (1 - get(gates, n + i)));
  }
}

template <class V>
TARREAN_WIDEST_VECTORS void add_and_scale_row(int n, const V* x, const V* bias, float scale, float* out) {
#pragma omp simd
  for (int i = 0; i < n; ++i) out[i] = (get(x, i) + get(bias, i)) * scale;
}

template <class V>
TARREAN_WIDEST_VECTORS void queries_row_backward(int n, const float* of_content, const float* of_distance,
                                                 float scale, V* of_query, float* of_content_bias,
                                                 float* of_distance_bias) {
#pragma omp simd
  for (int i = 0; i < n; ++i) {
    put(of_query, i, scale * (of_content[i] + of_distance[i]));
    of_content_bias[i] += scale * of_content[i];
    of_distance_bias[i] += scale * of_distance[i];
  }
}

/// `added` is used up.
template <class V>
TARREAN_WIDEST_VECTORS void softmax_row(int n, V* scores, V* added) {
  V largest = -1e30F, total = 0;
#pragma omp simd reduction(max : largest)
  for (int i = 0; i < n; ++i) {
    added[i] += scores[i];
    largest = added[i] > largest ? added[i] : largest;
  }
#pragma omp simd reduction(+ : total)
  for (int i = 0; i < n; ++i) total += added[i] = exponential(added[i] - largest);
  const V share = 1 / total;
#pragma omp simd
  for (int i = 0; i < n; ++i) scores[i] = added[i] * share;
}

template <class V>
TARREAN_WIDEST_VECTORS void softmax_row_backward(int n, const V* shares, V* gradient, V* copy) {
  V mean = 0;
#pragma omp simd reduction(+ : mean)
  for (int i = 0; i < n; ++i) mean += shares[i] * gradient[i];
#pragma omp simd
  for (int i = 0; i < n; ++i) copy[i] = gradient[i] = shares[i] * (gradient[i] - mean);
}

template <class V>
TARREAN_WIDEST_VECTORS void gather_row(int n, const float* table, const std::int64_t* rows, int count,
                                       float* room, V* sum) {
  for (int i = 0; i < n; ++i) room[i] = 0;
  for (int k = 0; k < count; ++k) {
    const float* row = table + rows[k] * n;
#pragma omp simd
    for (int i = 0; i < n; ++i) room[i] += row[i];
  }
#pragma omp simd
  for (int i = 0; i < n; ++i) put(sum, i, room[i]);
}

template <class V>
TARREAN_WIDEST_VECTORS void scatter_row(int n, const V* of_sum, const std::int64_t* rows, int count,
                                        float* of_table) {
  for (int k = 0; k < count; ++k) {
    float* row = of_table + rows[k] * n;
#pragma omp simd
    for (int i = 0; i < n; ++i) row[i] += get(of_sum, i);
  }
}

template <class V>
TARREAN_WIDEST_VECTORS void nesterov_row(int n, const float* gradient, float* momentum, float scale,
                                         float keep, V* direction) {
  float squares = 0;
#pragma omp simd reduction(+ : squares)
  for (int i = 0; i < n; ++i) {
    momentum[i] = keep * momentum[i] + scale * gradient[i];
    const float ahead = keep * momentum[i] + scale * gradient[i];
    squares += ahead * ahead;
  }
  const float share = 1 / (std::sqrt(squares) + 1e-12F);
#pragma omp simd
  for (int i = 0; i < n; ++i) put(direction, i, share * (keep * momentum[i] + scale * gradient[i]));
}

template <class V>
TARREAN_WIDEST_VECTORS void descend_row(int n, float* values, const V* change, float decay, float rate) {
#pragma omp simd
  for (int i = 0; i < n; ++i) values[i] = decay * values[i] - rate * get(change, i);
}

}  // namespace tarrean::fused
