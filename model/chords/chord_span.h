#pragma once

#include <array>
#include <span>

#include "model/words/chord.h"

namespace tarrean {

/// The chord models choose among the major and minor triads: triad `i` is chord `1 + i` of words/chord.h.
inline constexpr int triad_count = 24;
using TriadOdds = std::array<float, triad_count>;
constexpr int chord_of_triad(int triad) { return 1 + triad; }

/// In quarter notes from the start of its span. A note held over from before has a negative onset.
struct MelodyNote {
  double onset = 0;
  double duration = 0;
  int pitch = 60;  // as words are written: in C major or A minor
};

/// The stretch of a tune that gets one chord: a bar, or half of one.
struct ChordSpan {
  double length = 4;  // quarter notes
  bool starts_bar = true;
  bool minor = false;
  /// The share of the span for which the melody is composed so far. Notes that begin later are not read.
  double known = 1;
  std::span<const MelodyNote> notes;
};

}  // namespace tarrean
