#include "model/train/elements/sets/field.h"

#include "model/pulse/connections.h"

namespace tarrean {

RungExcerpt rung_excerpt(const PlayedOnsets& excerpt, bool detuned, Hebbian hebbian) {
  RungExcerpt rung{std::vector<bool>(excerpt_frames)};
  for (const double onset : excerpt.onsets)
    rung.struck[std::min(int(onset * Oscillators::frame_rate), excerpt_frames - 1)] = true;
  rung.field.reserve(excerpt_frames);
  Oscillators oscillators(detuned);
  Connections connections(hebbian == Hebbian::seeded);
  for (const bool struck : rung.struck) {
    oscillators.step(
        struck, hebbian == Hebbian::off ? Oscillators::ComplexRow() : connections.step(oscillators.state()));
    rung.field.push_back(oscillators.state().real);
    rung.mean_field.push_back(oscillators.mean_field());
  }
  return rung;
}

}  // namespace tarrean
