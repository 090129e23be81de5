#include "model/train/parameters.h"

#include <ATen/ops/from_blob.h>

namespace tarrean {

at::Tensor to_torch(const Tensor& tensor, at::Device device) {
  return at::from_blob(const_cast<float*>(tensor.values.data()), tensor.shape)
      .to(device, at::kFloat, /*non_blocking=*/false, /*copy=*/true);
}

at::Tensor to_torch(std::span<const std::int64_t> indices, at::Device device) {
  return at::from_blob(const_cast<std::int64_t*>(indices.data()), {std::ssize(indices)}, at::kLong)
      .to(device, at::kLong, /*non_blocking=*/false, /*copy=*/true);
}

Tensor from_torch(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  const float* values = dense.data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

Parameters to_parameters(const Tensors& tensors, at::Device device) {
  Parameters parameters;
  for (const auto& [name, tensor] : tensors) parameters[name] = to_torch(tensor, device);
  return parameters;
}

Tensors to_tensors(const Parameters& parameters) {
  Tensors tensors;
  for (const auto& [name, parameter] : parameters) tensors[name] = from_torch(parameter);
  return tensors;
}

}  // namespace tarrean
