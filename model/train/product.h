#pragma once

#include <ATen/core/Tensor.h>

namespace tarrean {

// Of two matrices or of two stacks of them, by fused/half_product.h where that can, and otherwise by
// LibTorch. They are for places where no gradient is recorded.

at::Tensor product(const at::Tensor& left, const at::Tensor& right);

/// `keep` × `added` + `scale` × the product. `added` may be one row for all.
at::Tensor add_product(const at::Tensor& added, const at::Tensor& left, const at::Tensor& right,
                       double keep = 1, double scale = 1);

}  // namespace tarrean
