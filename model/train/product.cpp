#include "model/train/product.h"

#include "model/train/fused/half_product.h"

namespace tarrean {
namespace {

bool is_of_halves(const at::Tensor& tensor) {
  return tensor.is_cpu() && tensor.scalar_type() == at::kBFloat16 &&
         (tensor.stride(-1) == 1 || tensor.stride(-2) == 1);
}

fused::ProductShape shape_of(const at::Tensor& left, const at::Tensor& right) {
  return {int(left.size(-2)), int(left.size(-1)), int(right.size(-1))};
}

bool suit_halves(const at::Tensor& left, const at::Tensor& right) {
  return is_of_halves(left) && is_of_halves(right) && fused::can_multiply_halves(shape_of(left, right));
}

fused::Half* halves_of(const at::Tensor& tensor, std::int64_t matrix) {
  return static_cast<fused::Half*>(tensor.data_ptr()) + (tensor.dim() == 3 ? matrix * tensor.stride(0) : 0);
}

at::Tensor product_of_halves(const at::Tensor& added, const at::Tensor& left, const at::Tensor& right,
                             fused::ProductTerms terms) {
  std::vector<std::int64_t> sizes = left.sizes().vec();
  sizes.back() = right.size(-1);
  at::Tensor result = left.new_empty(sizes);
  for (std::int64_t i = 0; i < (left.dim() == 3 ? left.size(0) : 1); ++i) {
    if (added.defined()) terms.added = {halves_of(added, i), added.dim() == 1 ? 0 : added.stride(-2)};
    fused::multiply_halves(shape_of(left, right), {halves_of(left, i), left.stride(-2), left.stride(-1)},
                           {halves_of(right, i), right.stride(-2), right.stride(-1)}, terms,
                           halves_of(result, i));
  }
  return result;
}

}  // namespace

at::Tensor product(const at::Tensor& left, const at::Tensor& right) {
  if (suit_halves(left, right)) return product_of_halves({}, left, right, {});
  return left.dim() == 3 ? left.bmm(right) : left.mm(right);
}

at::Tensor add_product(const at::Tensor& added, const at::Tensor& left, const at::Tensor& right, double keep,
                       double scale) {
  if (suit_halves(left, right) && added.stride(-1) == 1 && is_of_halves(added))
    return product_of_halves(added, left, right, {float(scale), float(keep)});
  return left.dim() == 3 ? added.baddbmm(left, right, keep, scale) : added.addmm(left, right, keep, scale);
}

}  // namespace tarrean
