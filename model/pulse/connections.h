#pragma once

#include <vector>

#include "model/pulse/oscillators.h"

namespace tarrean {

/// Hebbian connections between every two oscillators, which grow where both ring in step.
///
///     dc/dt = F × [c (−|c|² − 50 × 4|c|⁴ / (1 − 4|c|²)) + Q(z) Q(conj z′)],  Q(z) = z / (1 − 2z)
///
/// F is the harmonic mean of the two frequencies.
class Connections {
 public:
  /// Seeded connections start out strong between frequencies in simple ratios; others start at zero.
  explicit Connections(bool seeded);

  /// Learns for one frame, and returns the coupling for the oscillators' next step.
  Oscillators::ComplexRow step(const Oscillators::ComplexRow& state);

  /// |c|, by the oscillators' indices.
  float strength(int from, int to) const;

 private:
  std::vector<Oscillators::ComplexRow> weights_;  // [from][to]
  std::vector<Oscillators::Row> paces_;           // F × a frame's seconds; 0 from an oscillator to itself
};

}  // namespace tarrean
