#pragma once

#include <array>

#include "model/engine/distribution.h"
#include "model/words/context.h"

namespace tarrean {

/// Leans on the network's odds for a pitch, where a musician would object to its habits. It rules nothing
/// out.
class PitchOdds {
 public:
  /// `tension` is the control: 0 to 1.
  void set_tension(double tension);

  void hear(const Word& word);

  /// `word` has its position and part.
  void adjust(const Word& word, const Context& context, Distribution& pitches) const;

 private:
  void vary_melody(Distribution& pitches) const;

  float clash_odds_ = 1;
  std::array<std::uint8_t, 8> melody_{};  // its latest pitches, the newest first; 0 for none yet
};

}  // namespace tarrean
