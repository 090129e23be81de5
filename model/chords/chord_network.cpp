#include "model/chords/chord_network.h"

#include "base/user_error.h"
#include "model/chords/harmoniser.h"
#include "model/recurrent/activations.h"
#include "model/weights/shipped_files.h"

namespace tarrean {

ChordNetwork::ChordNetwork(const Tensors& weights)
    : lstm_(weights, "recurrent"), triads_(weights, "heads.out") {
  if (lstm_.inputs() != span_feature_count || lstm_.units() > Harmoniser::most_units ||
      !triads_.maps(lstm_.units(), triad_count)) {
    throw UserError("the chord network's weights are of other sizes: train it again");
  }
}

const ChordNetwork& ChordNetwork::shipped() {
  constexpr std::string_view name = "chords.safetensors";
  static const ChordNetwork network(
      decode_tensor_file(shipped_weights(name), name, file_format, file_version).tensors);
  return network;
}

TriadOdds ChordNetwork::step(const SpanFeatures& features, std::span<float> hidden,
                             std::span<float> memory) const {
  lstm_.step(features, hidden, memory);
  TriadOdds odds;
  triads_.apply(hidden, odds);
  softmax(odds);
  return odds;
}

}  // namespace tarrean
