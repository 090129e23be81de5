#pragma once

#include <algorithm>

#include "model/score/score.h"
#include "model/words/random.h"

namespace tarrean {

/// Sixteen bars of reggae as a MIDI file gives them, a little unsteady: kick and side stick on the third beat
/// alone, chords on the second and fourth, and a bass that rests on the first. Each second eighth comes at
/// `swing` of its beat.
inline Score one_drop(std::uint64_t seed, double swing) {
  Random random(seed);
  Score score{.parts = {{.program = 57}, {.program = 33}, {.program = 27}, {.drums = true}},
              .bars_written = false};
  for (int bar = 0; bar < 16; ++bar) {
    score.bars.push_back({4.0 * bar, 4, {4, 4}});
    const int root = std::array{0, 5, 0, 7}[bar % 4];
    for (int eighth = 0; eighth < 8; ++eighth) {
      const int beat = 4 * bar + eighth / 2;
      const auto strike = [&](int part, int pitch, double length) {
        const double onset = beat + eighth % 2 * swing + random.between(-0.03, 0.03);
        score.notes.push_back({std::max(0.0, onset), length, pitch, 80, part});
      };
      if (random.chance(0.5)) strike(0, random.pick(std::array{72, 74, 76, 79, 81}), 0.3);
      if (eighth >= 2 && eighth <= 4) strike(1, 36 + root, eighth == 4 ? 1 : 0.3);
      for (const int pitch : {60, 64, 67}) {
        if (eighth % 4 == 2) strike(2, pitch + root, 0.25);
      }
      strike(3, 42, 0.1);
      if (eighth == 4) strike(3, 36, 0.1), strike(3, 37, 0.1);
    }
  }
  std::ranges::stable_sort(score.notes, {}, &Score::Note::onset);
  return score;
}

}  // namespace tarrean
