#pragma once

#include "model/train/elements/sets/tunes.h"

namespace tarrean {

inline constexpr int resonance_bands = 16;
inline constexpr int resonance_count = 12 + resonance_bands;

/// What the oscillators make of a melody's onsets, `resonance_count` values a span: for each pitch class the
/// mean field at its notes, which says how far they were expected; then the amplitudes at the span's end.
std::vector<float> resonance_of(const HarmonisedTune& tune);

}  // namespace tarrean
