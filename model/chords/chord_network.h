#pragma once

#include "model/chords/span_features.h"
#include "model/recurrent/cells.h"

namespace tarrean {

/// The LSTM that chooses chords: one step a span, from its features to the odds of each triad.
class ChordNetwork {
 public:
  static constexpr std::string_view file_format = "Tarrean chords";
  static constexpr int file_version = 1;

  /// Throws UserError for weights of other sizes.
  explicit ChordNetwork(const Tensors& weights);
  static const ChordNetwork& shipped();

  TriadOdds step(const SpanFeatures& features, std::span<float> hidden, std::span<float> memory) const;

 private:
  LstmCell lstm_;
  Linear triads_;
};

}  // namespace tarrean
