#pragma once

#include <cstdint>

#include "base/time.h"
#include "model/words/part.h"

namespace tarrean {

/// The grid on which controls are latched and music is committed: a sixteenth note.
inline constexpr Ticks grid_step{quarter_note.count / 4};

struct ComposedNote {
  Ticks onset;
  Ticks duration;
  Part part = Part::lead;
  std::uint8_t pitch = 60;
  std::uint8_t velocity = 64;
};

}  // namespace tarrean
