#pragma once

#include "model/train/elements/sets/performance.h"
#include "model/train/elements/sets/rhythms.h"
#include "model/words/random.h"

namespace tarrean {

/// Plays from a random place in a rhythm, for at least `onsets` onsets if it lasts. A score gets a random
/// tempo, rubato, spread chords and ornaments; drumming keeps its own timing, nearly. The beats are at a
/// level of the metre that one could tap.
PlayedOnsets warped(const Rhythm& rhythm, int onsets, Random& random);

/// Someone who taps, claps or steps: on the beat or in a short pattern, with slips and changes of pace. Now
/// and then they keep no pulse at all.
PlayedOnsets tapped(int onsets, Random& random);

}  // namespace tarrean
