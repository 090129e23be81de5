#include "model/train/fused/half_product.h"

#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>
#include <cstring>
#include <vector>

#define TARREAN_BFLOAT16 [[gnu::target("avx512f,avx512bw,avx512bf16")]]

namespace tarrean::fused {
namespace {

// The instruction multiplies pairs of neighbours along the inner dimension. So an operand is first packed
// into panels of 32 columns, in which each line holds one pair of each column.
constexpr int panel_width = 32, tile_height = 8;

using Pairs = std::uint32_t __attribute__((vector_size(64)));
struct alignas(64) PanelLine {
  Pairs halves[2];
};

/// Sixteen values, each in the upper bits of its place, as a float32 has them.
TARREAN_BFLOAT16 Pairs widened(const Half* values) {
  std::uint16_t __attribute__((vector_size(32))) narrow;
  std::memcpy(&narrow, values, sizeof narrow);
  return __builtin_convertvector(narrow, Pairs) << 16;
}

/// Four perfect shuffles of 16 × 16 values transpose them.
TARREAN_BFLOAT16 void transpose_pairs(Pairs (&rows)[16]) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    Pairs next[16];
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const Pairs a = rows[i], b = rows[i + 8];
      next[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      next[2 * i + 1] =
          __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i) rows[i] = next[i];
  }
}

/// `matrix` is [inner, columns], and the result [columns / 32, inner / 2].
TARREAN_BFLOAT16 const PanelLine* pack(HalfMatrix matrix, int inner, int columns,
                                       std::vector<PanelLine>& room) {
  const int pairs = inner / 2;
  room.resize(std::max(room.size(), std::size_t(columns / panel_width) * pairs));
  for (int first = 0; first < pairs; first += 16) {
    for (int column = 0; column < columns; column += 16) {
      const Half* const corner = matrix.first + 2 * first * matrix.row_step + column * matrix.column_step;
      Pairs block[16];
      if (matrix.column_step == 1) {
#pragma GCC unroll 16
        for (int i = 0; i < 16; ++i)
          block[i] = widened(corner + 2 * i * matrix.row_step) >> 16 |
                     widened(corner + (2 * i + 1) * matrix.row_step);
      } else {
#pragma GCC unroll 16
        for (int i = 0; i < 16; ++i) std::memcpy(&block[i], corner + i * matrix.column_step, sizeof(Pairs));
        transpose_pairs(block);
      }
      PanelLine* const lines = &room[std::size_t(column / panel_width) * pairs + first];
#pragma GCC unroll 16
      for (int i = 0; i < 16; ++i) lines[i].halves[column / 16 % 2] = block[i];
    }
  }
  return room.data();
}

/// Eight rows of one panel, summed in registers. The steps of `left` are to the next row and the next pair.
TARREAN_BFLOAT16 [[gnu::always_inline]] inline void multiply_tile(int pairs, HalfMatrix left,
                                                                  const PanelLine* right, ProductTerms terms,
                                                                  RowMajor<Half> result) {
  __m512 sums[tile_height][2] = {};
  for (int k = 0; k < pairs; ++k) {
#pragma GCC unroll 8
    for (int i = 0; i < tile_height; ++i) {
      int pair = 0;
      std::memcpy(&pair, left.first + i * left.row_step + k * left.column_step, sizeof pair);
      const auto factor = __m512bh(_mm512_set1_epi32(pair));
      sums[i][0] = _mm512_dpbf16_ps(sums[i][0], factor, __m512bh(right[k].halves[0]));
      sums[i][1] = _mm512_dpbf16_ps(sums[i][1], factor, __m512bh(right[k].halves[1]));
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < tile_height; ++i) {
    __m512 low = terms.scale * sums[i][0], high = terms.scale * sums[i][1];
    if (terms.added.first) {
      low += terms.keep * __m512(widened(terms.added.first + i * terms.added.row_step));
      high += terms.keep * __m512(widened(terms.added.first + i * terms.added.row_step + 16));
    }
    _mm512_storeu_si512(result.first + i * result.row_step, __m512i(_mm512_cvtne2ps_pbh(high, low)));
  }
}

TARREAN_BFLOAT16 void multiply_panels(ProductShape shape, HalfMatrix left, HalfMatrix right,
                                      ProductTerms terms, Half* result) {
  thread_local std::vector<PanelLine> left_room, right_room;
  const std::ptrdiff_t pairs = shape.inner / 2;
  const PanelLine* const rights = pack(right, shape.inner, shape.columns, right_room);
  // Rows that are stored whole are in pairs already.
  const PanelLine* const lefts =
      left.column_step == 1 ? nullptr
                            : pack({left.first, left.column_step, 1}, shape.inner, shape.rows, left_room);
  const auto rows_from = [&](int row) -> HalfMatrix {
    if (!lefts) return {left.first + row * left.row_step, left.row_step, 2};
    return {reinterpret_cast<const Half*>(lefts + row / panel_width * pairs) + row % panel_width * 2, 2,
            2 * panel_width};
  };
  // So many rows stay in the second cache while each panel passes them.
  constexpr int rows_at_once = 128;
  for (int first = 0; first < shape.rows; first += rows_at_once) {
    for (int column = 0; column < shape.columns; column += panel_width) {
      for (int row = first; row < std::min(first + rows_at_once, shape.rows); row += tile_height) {
        ProductTerms of_tile = terms;
        if (terms.added.first) of_tile.added.first += row * terms.added.row_step + column;
        multiply_tile(int(pairs), rows_from(row), rights + column / panel_width * pairs, of_tile,
                      {result + std::ptrdiff_t(row) * shape.columns + column, shape.columns});
      }
    }
  }
}

}  // namespace

bool can_multiply_halves(ProductShape shape) {
  return __builtin_cpu_supports("avx512bf16") &&
         (shape.rows | shape.inner | shape.columns) % panel_width == 0;
}

void multiply_halves(ProductShape shape, HalfMatrix left, HalfMatrix right, ProductTerms terms,
                     Half* result) {
  multiply_panels(shape, left, right, terms, result);
}

}  // namespace tarrean::fused
#else
#include <cstdlib>

bool tarrean::fused::can_multiply_halves(ProductShape) { return false; }
void tarrean::fused::multiply_halves(ProductShape, HalfMatrix, HalfMatrix, ProductTerms, Half*) {
  std::abort();
}
#endif
