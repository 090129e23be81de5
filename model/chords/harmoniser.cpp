#include "model/chords/harmoniser.h"

#include "model/chords/chord_network.h"

namespace tarrean {

Harmoniser::Harmoniser() : Harmoniser(ChordNetwork::shipped()) {}

TriadOdds Harmoniser::odds(const ChordSpan& span) const {
  auto hidden = hidden_, memory = memory_;
  return network_->step(features_of(span), hidden, memory);
}

void Harmoniser::hear(const ChordSpan& span) { network_->step(features_of(span), hidden_, memory_); }

}  // namespace tarrean
