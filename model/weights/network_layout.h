#pragma once

#include <cstdint>
#include <string_view>

#include "model/weights/tensor_file.h"

namespace tarrean {

struct NetworkSizes {
  int layers = 4;
  int width = 128;
  int heads = 4;
  int window = 256;  // words that each word attends to, itself included

  int head_width() const { return width / heads; }
  int feed_width() const { return 4 * width; }
  /// Of the hidden state from which the fields are predicted.
  int reader_width() const { return 2 * width; }
  bool operator==(const NetworkSizes&) const = default;
};

/// `small`, `medium` or `paper`, with the paper's 512-word memory. Throws UserError.
NetworkSizes named_sizes(std::string_view name);

/// Throws UserError for sizes that the engine cannot play.
void check_sizes(const NetworkSizes& sizes);

/// Throws UserError unless `weights` has exactly the tensors of such a network.
void check_weights(const NetworkSizes& sizes, const Tensors& weights);

/// The weights from which training starts.
Tensors initial_weights(const NetworkSizes& sizes, std::uint64_t seed);

/// Transformer-XL's sinusoids, [window, width], from the farthest word to the word itself.
Tensor distance_codes(const NetworkSizes& sizes);

inline constexpr float norm_epsilon = 1e-6F;

}  // namespace tarrean
