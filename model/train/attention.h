#pragma once

#include <ATen/core/Tensor.h>

namespace tarrean {

/// Transformer-XL's attention over a sliding window, for a batch of heads. Word i of the segment attends to
/// the keys from i to i + window − 1, the last of which is its own.
struct WindowAttention {
  at::Tensor content_queries, distance_queries;  // [batch, segment, head width], scaled
  at::Tensor distances;                          // [batch, head width, window], from the farthest
  at::Tensor keys, values;                       // [batch, segment, head width]

  /// [batch, segment, head width]. The past is [batch, window − 1, head width], takes no gradient, and is
  /// moved on.
  at::Tensor mix(at::Tensor& past_keys, at::Tensor& past_values) const;
};

}  // namespace tarrean
