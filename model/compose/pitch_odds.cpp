#include "model/compose/pitch_odds.h"

#include <algorithm>
#include <cmath>

#include "model/compose/steering.h"
#include "model/words/chord.h"

namespace tarrean {

// The network is told the tension too, but the dissonances that it then offers lie in the tail that top-p
// cuts off. At rest the odds are its own.
void PitchOdds::set_tension(double tension) {
  clash_odds_ = float(std::exp(6 * (tension - Steering().tension)));
}

void PitchOdds::hear(const Word& word) {
  if (word.type() != note_word || word.part() != Part::lead) return;
  std::shift_right(melody_.begin(), melody_.end(), 1);
  melody_[0] = word[Field::pitch];
}

// Songs dwell on a note or two for their words' sake, and a network that hears itself do so goes on doing it.
void PitchOdds::vary_melody(Distribution& pitches) const {
  const auto repeats =
      std::ranges::find_if(melody_, [&](int pitch) { return pitch != melody_[0]; }) - melody_.begin() - 1;
  pitches[melody_[0]] *= 0.6F / float(1 + repeats * repeats);
  // A pitch that is three of the last eight loses half its odds, and one that is four, nine tenths.
  for (const std::uint8_t pitch : melody_) {
    const auto count = std::ranges::count(melody_, pitch);
    if (count > 2) pitches[pitch] *= count == 3 ? 0.8F : 0.55F;
  }
}

void PitchOdds::adjust(const Word& word, const Context& context, Distribution& pitches) const {
  if (word.part() == Part::drums) return;
  if (word.part() == Part::lead) vary_melody(pitches);
  const auto sounding = context.sounding_at(word[Field::position]);
  // A singer is heard through a piano that plays above; one piano under itself is not.
  const int covers_melody = word.part() == Part::chords && melody_[0] > 0 ? melody_[0] : largest_field;
  for (int pitch = 0; pitch < largest_field; ++pitch) {
    if (sounding[pitch_class(pitch - 1)] || sounding[pitch_class(pitch + 1)]) pitches[pitch] *= clash_odds_;
    if (pitch >= covers_melody) pitches[pitch] *= 0.1F;
  }
}

}  // namespace tarrean
