#pragma once

#include <array>

#include "model/chords/chord_span.h"

namespace tarrean {

class ChordNetwork;

/// Chooses chords for a tune, span by span, from the melody so far. It is a small plain value: copy it to go
/// back, and make a new one for a new piece. No call but the first constructor allocates.
class Harmoniser {
 public:
  /// With the weights that ship.
  Harmoniser();
  /// The network must outlive it.
  explicit Harmoniser(const ChordNetwork& network) : network_(&network) {}

  /// The probability of each triad under the next span. The more of it is known, the better the guess.
  TriadOdds odds(const ChordSpan& span) const;

  /// Moves on past a span, once its melody is complete.
  void hear(const ChordSpan& span);

  static constexpr int most_units = 128;

 private:
  const ChordNetwork* network_;
  std::array<float, most_units> hidden_{}, memory_{};
};

}  // namespace tarrean
