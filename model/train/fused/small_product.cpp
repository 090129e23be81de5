#include "model/train/fused/small_product.h"

#include <cstring>

#include "base/widest_vectors.h"

namespace tarrean::fused {
namespace {

/// Each tile of the result, `height` rows of two vectors, is summed in registers.
template <class Vector, int height>
[[gnu::always_inline]] inline void multiply_tiles(ProductShape shape, Strided left,
                                                  RowMajor<const float> right, RowMajor<float> result,
                                                  bool adds) {
  constexpr int lanes = sizeof(Vector) / sizeof(float);
  for (int column = 0; column < shape.columns; column += 2 * lanes) {
    for (int row = 0; row < shape.rows; row += height) {
      Vector sums[height][2] = {};
      for (int k = 0; k < shape.inner; ++k) {
        Vector low, high;
        std::memcpy(&low, right.first + k * right.row_step + column, sizeof low);
        std::memcpy(&high, right.first + k * right.row_step + column + lanes, sizeof high);
#pragma GCC unroll 8
        for (int i = 0; i < height; ++i) {
          const float factor = left.first[(row + i) * left.row_step + k * left.column_step];
          sums[i][0] += factor * low;
          sums[i][1] += factor * high;
        }
      }
#pragma GCC unroll 16
      for (int i = 0; i < 2 * height; ++i) {
        float* const place = result.first + (row + i / 2) * result.row_step + column + i % 2 * lanes;
        Vector sum = {};
        if (adds) std::memcpy(&sum, place, sizeof sum);
        sum += sums[i / 2][i % 2];
        std::memcpy(place, &sum, sizeof sum);
      }
    }
  }
}

TARREAN_WIDEST_VECTORS void multiply_narrow(ProductShape shape, Strided left, RowMajor<const float> right,
                                            RowMajor<float> result, bool adds) {
  multiply_tiles<float __attribute__((vector_size(32))), 4>(shape, left, right, result, adds);
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] void multiply_wide(ProductShape shape, Strided left, RowMajor<const float> right,
                                              RowMajor<float> result, bool adds) {
  multiply_tiles<float __attribute__((vector_size(64))), 8>(shape, left, right, result, adds);
}
#endif

}  // namespace

void multiply(ProductShape shape, Strided left, RowMajor<const float> right, RowMajor<float> result,
              bool adds) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return multiply_wide(shape, left, right, result, adds);
#endif
  multiply_narrow(shape, left, right, result, adds);
}

}  // namespace tarrean::fused
