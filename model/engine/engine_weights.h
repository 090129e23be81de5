#pragma once

#include <vector>

#include "model/engine/packed_matrix.h"
#include "model/weights/network_layout.h"

namespace tarrean {

/// A network as the engine reads it. It never changes, so any number of decoders can share it. Each RMSNorm
/// gain is folded into the matrix that follows it.
struct EngineWeights {
  struct Gate {
    PackedMatrix gates;
    PackedMatrix candidate;
  };
  struct Layer {
    PackedMatrix qkv;
    std::vector<float> content_bias;
    std::vector<PackedMatrix>
        distances;  // for each head, [window, head width], with the distance bias worked in
    PackedMatrix attention_out;
    Gate attention_gate;
    PackedMatrix feed_in;
    PackedMatrix feed_out;
    Gate feed_gate;
  };

  /// `weights` must pass `check_weights`.
  EngineWeights(const NetworkSizes& sizes, const Tensors& weights);

  NetworkSizes sizes;
  std::vector<float> feature_table;
  std::vector<Layer> layers;
  PackedMatrix reader;
  std::vector<float> link_table;
  std::vector<PackedMatrix> heads;  // one for each field
};

}  // namespace tarrean
