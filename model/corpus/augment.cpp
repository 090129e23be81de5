#include "model/corpus/augment.h"

#include <cmath>
#include <utility>

#include "model/measure/harmony.h"

namespace tarrean {
namespace {

/// Starts at a later bar, and plays faster or slower.
Passage shift_time(const Passage& passage, Random& random) {
  const std::size_t bars = passage.bars.size();
  const std::size_t first =
      bars > most_augmented_bars ? std::max(0, random.below(bars) - int(most_augmented_bars) / 2) : 0;
  Passage shifted = passage.slice(first, std::min(bars, first + most_augmented_bars));
  const double pace = std::exp2(random.between(-0.3, 0.3));
  for (GridBar& bar : shifted.bars) bar.tempo *= pace;
  return shifted;
}

/// Keys are already normalised, so only octaves remain. They teach the ends of the `register` control.
void transpose(Passage& passage, Random& random) {
  const double centre = mean_pitch(passage.notes);
  if (centre < 64 && random.chance(0.15)) passage.transpose(12);
  if (centre > 64 && random.chance(0.1)) passage.transpose(-12);
}

/// Doubles the bass an octave away.
void add_notes(Passage& passage, Random& random) {
  if (!random.chance(0.04)) return;
  for (std::size_t i = 0, count = passage.notes.size(); i < count; ++i) {
    GridNote doubled = passage.notes[i];
    if (doubled.part != Part::bass || doubled.pitch > 48) continue;
    doubled.pitch += 12;
    doubled.part = Part::chords;
    passage.notes.push_back(doubled);
  }
  passage.tidy();
}

/// Thins the inner parts to their top note, or to nothing. That teaches the low end of `energy`.
void delete_notes(Passage& passage, Random& random) {
  if (!random.chance(0.12)) return;
  const bool keep_top = random.chance(0.6);
  int onset = -1;
  std::erase_if(passage.notes, [&](const GridNote& note) {
    return note.part == Part::chords && (std::exchange(onset, note.onset) == note.onset || !keep_top);
  });
}

}  // namespace

Passage augmented(const Passage& passage, Random& random) {
  Passage variant = shift_time(passage, random);
  transpose(variant, random);
  add_notes(variant, random);
  delete_notes(variant, random);
  return variant;
}

}  // namespace tarrean
