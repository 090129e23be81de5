#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "model/compose/composer.h"

namespace tarrean {

/// Its notes lie within step number `index`, in order and in range.
inline void require_well_formed(const ComposedStep& step, int index) {
  REQUIRE(step.start == grid_step * index);
  REQUIRE(std::ranges::is_sorted(step.notes, {}, &ComposedNote::onset));
  for (const ComposedNote& note : step.notes) {
    REQUIRE((note.onset >= step.start && note.onset < step.start + grid_step && note.duration > Ticks{}));
    REQUIRE((note.pitch >= 21 && note.pitch <= 108 && note.velocity > 0 && note.velocity < 128));
  }
}

}  // namespace tarrean
