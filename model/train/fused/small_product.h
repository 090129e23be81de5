#pragma once

#include <cstddef>

// Products of matrices that fit the first cache, for which a call into LibTorch costs more than the sums.

namespace tarrean::fused {

/// Any layout, so that a transpose is free.
struct Strided {
  const float* first;
  std::ptrdiff_t row_step, column_step;
};

template <class Value>
struct RowMajor {
  Value* first;
  std::ptrdiff_t row_step;
};

struct ProductShape {
  int rows, inner, columns;  // rows are a multiple of 8, and columns of 32
};

/// result = left × right, or that plus what `result` holds.
void multiply(ProductShape shape, Strided left, RowMajor<const float> right, RowMajor<float> result,
              bool adds = false);

}  // namespace tarrean::fused
