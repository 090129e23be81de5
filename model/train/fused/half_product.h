#pragma once

#include <cstddef>

#include "model/train/fused/half.h"
#include "model/train/fused/small_product.h"

// Products in bfloat16 by AVX-512. At our sizes, LibTorch spends a quarter of its time setting each up.

namespace tarrean::fused {

/// Row by row, or column by column: one of the steps is 1.
struct HalfMatrix {
  const Half* first;
  std::ptrdiff_t row_step, column_step;
};

/// The result is `scale` × the product + `keep` × `added`. A row step of 0 adds one row to all.
struct ProductTerms {
  float scale = 1, keep = 1;
  RowMajor<const Half> added{};
};

/// Whether this processor can, and all three sizes are multiples of 32.
bool can_multiply_halves(ProductShape shape);

/// Only for a shape that it can. `result` is contiguous.
void multiply_halves(ProductShape shape, HalfMatrix left, HalfMatrix right, ProductTerms terms, Half* result);

}  // namespace tarrean::fused
