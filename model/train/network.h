#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/weights/network_layout.h"
#include "model/words/example.h"

namespace tarrean {

using Parameters = std::map<std::string, at::Tensor, std::less<>>;

Parameters to_parameters(const Tensors& tensors);
Tensors to_tensors(const Parameters& parameters);

/// TARREAN in LibTorch: what is trained, and the reference for the engine.
class Network {
 public:
  /// Transformer-XL's memory: for each layer the keys, then the values, of the words before the segment,
  /// [heads × lanes, window − 1, head width]. Empty stands for zeros.
  using Memory = std::vector<at::Tensor>;

  /// For each field, a row for each example whose word has that field.
  struct Predictions {
    std::array<at::Tensor, field_count> logits;
    std::array<at::Tensor, field_count> targets;
  };

  /// Shares the values of `parameters`, but gathers gradients of its own, so that each thread can have one.
  Network(const NetworkSizes& sizes, const Parameters& parameters);

  /// `examples` is [lanes, segment]. Moves `memory` on by the segment.
  Predictions predict(std::span<const Example> examples, int lanes, Memory& memory) const;

  Parameters& parameters() { return parameters_; }

 private:
  const at::Tensor& weight(const std::string& name) const { return parameters_.at(name); }

  at::Tensor attend(const std::string& prefix, const at::Tensor& input, int lanes, at::Tensor& past_keys,
                    at::Tensor& past_values) const;
  at::Tensor gate(const std::string& prefix, const at::Tensor& stream, const at::Tensor& sublayer) const;
  Predictions read_fields(const at::Tensor& stream, std::span<const Example> examples) const;

  NetworkSizes sizes_;
  Parameters parameters_;
  at::Tensor distance_codes_;
};

}  // namespace tarrean
