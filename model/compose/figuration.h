#pragma once

#include <array>
#include <string_view>

namespace tarrean {

/// An accompaniment's rhythm on a strong beat and on a weak one, with a character for each sixteenth.
///
///     B  the root, then the fifth, in turn     1 2 3  the chord's lowest, middle or top note, left to ring
///     C  the whole chord                       -      held on
///     D  its two upper notes                   .      silent
struct Figuration {
  std::array<std::string_view, 2> bass, chords;
};

/// The greater the energy, the more notes.
const Figuration& figuration_for(bool compound, bool broken, int energy_tenths);

}  // namespace tarrean
