#pragma once

#include <ATen/core/Tensor.h>

#include <span>

#include "model/weights/tensor_file.h"

namespace tarrean {

/// A network's weights in LibTorch, by the names that they have in its file.
using Parameters = std::map<std::string, at::Tensor, std::less<>>;

inline at::Device device_of(const Parameters& parameters) { return parameters.begin()->second.device(); }

// These all copy.
at::Tensor to_torch(const Tensor& tensor, at::Device device);
at::Tensor to_torch(std::span<const std::int64_t> indices, at::Device device);
Tensor from_torch(const at::Tensor& tensor);
Parameters to_parameters(const Tensors& tensors, at::Device device = at::kCPU);
Tensors to_tensors(const Parameters& parameters);

}  // namespace tarrean
