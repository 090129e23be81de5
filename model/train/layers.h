#pragma once

#include "model/train/parameters.h"
#include "model/weights/network_layout.h"

namespace tarrean {

/// The defaults are TARREAN as the engine plays it. The rest are the paper's other variants.
struct LayerSettings {
  bool gates = true;     // GRU gates, or residual connections
  bool rms_norm = true;  // or LayerNorm
  bool post_norm =
      false;          // normalise after the join, as the paper's equation 13 does, not before the sublayer
  bool fused = true;  // on a processor; otherwise by LibTorch's own operations, as on a GPU
};

/// Transformer-XL's layers in LibTorch.
class Layers {
 public:
  /// For each layer the keys, then the values, of the words before the segment:
  /// [heads × lanes, window − 1, head width]. Empty stands for zeros.
  using Memory = std::vector<at::Tensor>;

  Layers(const NetworkSizes& sizes, const LayerSettings& settings, at::Device device);

  /// `stream` is [lanes × segment, width]. Moves `memory` on by the segment. `dropout` is for training.
  at::Tensor apply(const Parameters& parameters, at::Tensor stream, int lanes, Memory& memory,
                   double dropout = 0) const;

  /// Normalises `stream`, and multiplies it by `gain` and then by `matrix`.
  at::Tensor read(const at::Tensor& stream, const at::Tensor& gain, const at::Tensor& matrix,
                  const at::Tensor& bias = {}) const;

 private:
  struct Sublayer;

  at::Tensor linear(const at::Tensor& rows, const at::Tensor& matrix, const at::Tensor& bias = {}) const;
  at::Tensor normalised(const at::Tensor& stream) const;
  at::Tensor attend(const Sublayer& weight, const at::Tensor& projected, int lanes, at::Tensor& past_keys,
                    at::Tensor& past_values) const;
  at::Tensor join(const Sublayer& weight, const at::Tensor& stream, const at::Tensor& result) const;

  NetworkSizes sizes_;
  LayerSettings settings_;
  at::Tensor distance_codes_;
};

/// For each run of `count` indices, the sum of those rows of `table`.
at::Tensor sum_rows(const at::Tensor& table, std::span<const std::int64_t> rows, int count,
                    at::ScalarType type = at::kFloat);

}  // namespace tarrean
