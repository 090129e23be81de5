#include "model/melody/melody_networks.h"

#include <algorithm>
#include <cmath>

#include "model/engine/distribution.h"

namespace tarrean {

MelodyNetwork::MelodyNetwork(const Tensors& weights, const std::string& name)
    : table_(weights.at(name + ".table").values), head_(weights, "heads." + name) {
  for (int layer = 0; layer < melody_layers; ++layer) cells_.emplace_back(weights, name, layer);
}

void MelodyNetwork::step(const TuneFeatures& features, State& state) const {
  std::array<float, melody_input_width + std::tuple_size_v<State>> joined{};
  for (const std::size_t row : features) {
    for (int i = 0; i < melody_input_width; ++i) joined[i] += table_[row * melody_input_width + i];
  }
  for (std::size_t layer = 0; layer < cells_.size(); ++layer) {
    const auto hidden = std::span(state).subspan(layer * melody_units, melody_units);
    cells_[layer].step(joined, hidden);
    std::ranges::copy(hidden, joined.begin() + cells_[layer].inputs());
  }
}

std::span<const float> MelodyNetwork::predict(const State& state, Logits& room) const {
  head_.apply(state, room);
  return std::span(room).first(head_.outputs());
}

MelodyBits melody_bits_a_note(const MelodyNetworks& networks, std::span<const CuedNote> tunes) {
  MelodyNetwork::State rhythm{}, pitch{};
  MelodyNetwork::Logits room{};
  MelodyBits bits;
  TuneNote last;
  double notes = 0;
  for (const auto& [note, cue] : tunes) {
    networks.rhythm.step(tune_features(last, cue), rhythm);
    bits.rhythm -= std::log2(Distribution(networks.rhythm.predict(rhythm, room), 1)[note.length]);
    networks.pitch.step(tune_features({last.pitch, note.length}, cue), pitch);
    bits.pitch -= std::log2(Distribution(networks.pitch.predict(pitch, room), 1)[note.pitch]);
    notes += !note.is_rest();
    last = note;
  }
  return {bits.rhythm / notes, bits.pitch / notes};
}

}  // namespace tarrean
