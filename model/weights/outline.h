#pragma once

#include <vector>

#include "model/passage/backing.h"

namespace tarrean {

/// One real piece without its melody and without any pitch.
struct Outline {
  /// These count most in choosing it, since the controls may not stay where they are.
  static constexpr std::size_t opening_bars = 32;

  Metre metre;
  std::vector<Conditions> bars;  // of one mode and texture
  Backing backing;
  double brightness = 0;  // of its opening, as `brightness` measures it

  bool operator==(const Outline&) const = default;
};

}  // namespace tarrean
