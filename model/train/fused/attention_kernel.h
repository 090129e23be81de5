#pragma once

#include "model/train/fused/row_kernels.h"

// All of a sliding window's attention, one head of one lane at a time, so that its scores stay in the cache.
// A block of 32 words meets the window + 32 keys that any of them can see. Sums are in float32.

namespace tarrean::fused {

struct AttentionTensors {
  at::Tensor projected;                    // [lanes × segment, 3 × width]: queries, keys and values
  at::Tensor content_bias, distance_bias;  // [width]
  at::Tensor distances;                    // [width, window], from the farthest
};

/// What the forward pass leaves for the backward.
struct AttentionRecord {
  at::Tensor keys, values;  // [heads × lanes, window − 1 + segment, head width], the past first
  at::Tensor shares;        // [heads × lanes, segment rounded up to 32, window + 32]
};

constexpr bool can_attend(std::int64_t head_width, std::int64_t window) {
  return head_width % 32 == 0 && window % 32 == 0;
}

/// The past is [heads × lanes, window − 1, head width], and `mixed` [lanes × segment, width].
AttentionRecord attend(const AttentionTensors& inputs, T past_keys, T past_values, T mixed);

/// The gradient of each of `inputs`.
AttentionTensors attend_backward(const AttentionTensors& inputs, const AttentionRecord& record, T of_mixed);

}  // namespace tarrean::fused
