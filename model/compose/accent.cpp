#include "model/compose/accent.h"

#include <algorithm>
#include <cmath>

#include "model/words/random.h"

namespace tarrean {

// A line takes the nearest note of the chord, tends to keep its direction, and does not rock between two
// notes.
double AccentLine::fit(int pitch) const noexcept {
  if (pitches_[0] == 0) return 1;
  const int move = pitch - pitches_[0], last_move = pitches_[1] == 0 ? 0 : pitches_[0] - pitches_[1];
  if (move == 0) return 1e-9;
  const double beyond_third = std::max(0, std::abs(move) - 4);
  return std::exp(-0.4 * beyond_third * beyond_third) * (move * last_move > 0 ? 3 : 1) *
         (pitch == pitches_[1] ? 0.5 : 1);
}

std::optional<ComposedNote> AccentLine::answer(const AccentOffer& offer, Ticks onset) noexcept {
  const Ticks pause = onset - last_onset_;
  if (pause > quarter_note * 4) pitches_ = {};
  Random random(answered_++);
  int chosen = 0;
  double total = 0;
  for (const auto& [pitch, odds] : offer.choices) {
    // Within a line the odds count for less: they still lie around where the melody was.
    const double weight = (pitches_[0] == 0 ? odds * odds : odds) * fit(pitch);
    total += weight;
    if (random.uniform() * total < weight) chosen = pitch;
  }
  if (chosen == 0) return std::nullopt;
  const Ticks duration = pitches_[0] == 0 ? quarter_note : std::clamp(pause, grid_step, quarter_note);
  pitches_ = {chosen, pitches_[0]};
  last_onset_ = onset;
  return ComposedNote{onset, duration, Part::lead, std::uint8_t(chosen), offer.velocity};
}

}  // namespace tarrean
