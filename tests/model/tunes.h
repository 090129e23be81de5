#pragma once

#include <vector>

#include "model/score/score.h"
#include "model/words/random.h"

namespace tarrean {

/// Sixteen bars of 3/4 in the major key of `tonic`: a seeded melody over I, IV, V, I, with a long bass note
/// and two chords to a bar. The music starts after `pickup` quarter notes of melody, and its bar lines do not
/// show that.
inline Score waltz(std::uint64_t seed, int tonic = 0, int pickup = 0) {
  Random random(seed);
  Score score{.parts = {{}}, .bars_written = false};
  for (int i = 0; i < pickup; ++i) score.notes.push_back({double(i), 1, 79 + tonic});
  for (int bar = 0; bar < 16; ++bar) {
    const int root = tonic + std::array{0, 5, 7, 0}[bar % 4];
    const double start = pickup + 3.0 * bar;
    score.notes.push_back({start, 3, 36 + root});
    for (int beat = 0; beat < 3; ++beat) {
      for (const int interval : {0, 4, 7}) {
        if (beat > 0) score.notes.push_back({start + beat, 1, 48 + root + interval});
      }
      score.notes.push_back({start + beat, 1, 72 + root + random.pick(std::array{0, 4, 7})});
    }
  }
  for (int bar = 0; bar < 16 + (pickup > 0); ++bar) score.bars.push_back({3.0 * bar, 3, {3, 4}});
  return score;
}

}  // namespace tarrean
