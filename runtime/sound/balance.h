#pragma once

#include "model/words/part.h"

namespace tarrean {

/// Decibels by which a part is turned down, so that the lead stands in front and the styles are about equally
/// loud. Set by measuring the shipped styles on the default soundfont (`tarrean bench sound`).
constexpr double trim_of(Part part, int program) {
  if (part == Part::drums) return 0;
  switch (program) {
    default:
      return 0;
  }
}

/// Of the whole mix, before the limiter.
inline constexpr double master_gain = 1;

}  // namespace tarrean
