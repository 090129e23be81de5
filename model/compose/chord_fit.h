#pragma once

#include <span>

#include "model/words/chord.h"
#include "model/words/setting.h"

namespace tarrean {

/// For each chord, the share of the melody in [from, to) that lies in it, from 0 to 1. Long notes, and the
/// one that sounds at `from`, count most. All are 1 in a rest. `notes` are in order of onset.
std::array<double, chord_count> chord_fits(std::span<const GridNote> notes, int from, int to);

/// Whether a chord is a major or minor triad of the key, or its dominant.
bool is_plain(int chord, bool minor);

/// The first beat of a bar, or the first of its second half if it is long: where the harmony usually moves.
bool is_strong(const BeatPlace& place);

/// Pulses from a beat to the next strong one.
int harmony_span(const BeatPlace& place);

}  // namespace tarrean
