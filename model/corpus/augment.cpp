#include "model/corpus/augment.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/corpus/analysis.h"
#include "model/passage/harmony.h"
#include "model/passage/labels.h"

namespace tarrean {
namespace {

bool is_band(const Passage& passage) {
  return std::ranges::any_of(passage.notes, [](const GridNote& note) { return note.part >= Part::drums; });
}

/// Starts at a later phrase, and plays faster or slower.
Passage shift_time(const Passage& passage, Random& random) {
  const std::size_t bars = passage.bars.size();
  std::size_t first =
      bars > most_augmented_bars ? std::max(0, random.below(bars) - int(most_augmented_bars) / 2) / 8 * 8 : 0;
  if (first > 0) first += has_pickup(passage);
  Passage shifted = passage.slice(first, std::min(bars, first + most_augmented_bars));
  const double pace = std::exp2(random.between(-0.4, 0.4));
  for (GridBar& bar : shifted.bars) bar.tempo *= pace;
  return shifted;
}

/// Keys are already normalised, so only octaves remain. They teach the ends of the `register` control.
void transpose(Passage& passage, Random& random) {
  const double centre = mean_pitch(passage.notes);
  if (centre < 64 && random.chance(0.15)) passage.transpose(12);
  if (centre > 58 && random.chance(0.1)) passage.transpose(-12);
  if (!is_band(passage)) return;
  for (const Part part : {Part::lead, Part::second, Part::pad}) {
    const int shift = random.chance(0.25) ? random.pick(std::array{-12, 12}) : 0;
    for (GridNote& note : passage.notes) {
      if (note.part == part && note.pitch + shift >= 36 && note.pitch + shift <= 100) note.pitch += shift;
    }
  }
}

/// Gives music that keeps to its key another mode, which teaches the scales that real pieces seldom have.
void change_mode(Passage& passage, Random& random) {
  if (!random.chance(is_band(passage) ? 0.35 : 0.12) || in_scale_share(passage.notes) < 0.96) return;
  std::array<int, 12> shifts{};
  if (passage.minor) shifts[8] = -1;  // no mode has the raised seventh
  switch (random.below(4)) {
    case 0:  // Dorian or Lydian
      shifts[5] = 1;
      break;
    case 1:  // Phrygian or Mixolydian
      shifts[11] = -1;
      break;
    case 2:  // the parallel key
      shifts = passage.minor ? std::array{4, 3, 3, 3, 3, 4, 3, 4, 3, 3, 3, 3}
                             : std::array{-3, -3, -3, -3, -4, -3, -3, -3, -3, -4, -3, -4};
      passage.minor = !passage.minor;
      break;
    default:  // Aeolian, or pentatonic
      if (passage.minor && random.chance(0.5)) break;
      shifts[5] = passage.minor ? -1 : 2;
      shifts[11] = passage.minor ? 1 : -2;
  }
  for (GridNote& note : passage.notes) {
    if (note.pitched()) note.pitch = std::clamp(note.pitch + shifts[pitch_class(note.pitch)], 0, 127);
  }
  passage.tidy();
  for (GridBar& bar : passage.bars) std::ranges::fill(bar.chords, no_chord);
  infer_chords(passage);
}

/// Doubles the bass an octave away.
void add_notes(Passage& passage, Random& random) {
  if (!random.chance(0.03)) return;
  for (std::size_t i = 0, count = passage.notes.size(); i < count; ++i) {
    GridNote doubled = passage.notes[i];
    if (doubled.part != Part::bass || doubled.pitch > 48) continue;
    doubled.pitch += 12;
    doubled.part = Part::chords;
    passage.notes.push_back(doubled);
  }
  passage.tidy();
}

/// Thins the inner parts, or leaves them out. That teaches the low end of `energy`.
void delete_notes(Passage& passage, Random& random) {
  if (is_band(passage)) {
    for (const Part part : {Part::chords, Part::second, Part::pad}) {
      if (random.chance(0.15))
        std::erase_if(passage.notes, [&](const GridNote& note) { return note.part == part; });
    }
  }
  if (!random.chance(0.1)) return;
  const bool keep_top = random.chance(0.6);
  const int grid = random.pick(std::array{1, pulses_a_quarter / 2, pulses_a_quarter});
  int onset = -1;
  std::erase_if(passage.notes, [&](const GridNote& note) {
    if (note.part != Part::lead && note.onset % grid != 0) return true;
    return note.part == Part::chords && (std::exchange(onset, note.onset) == note.onset || !keep_top);
  });
}

}  // namespace

Passage augmented(const Passage& passage, Random& random) {
  Passage variant = shift_time(passage, random);
  change_mode(variant, random);
  transpose(variant, random);
  add_notes(variant, random);
  delete_notes(variant, random);
  variant.tidy();
  return variant;
}

Passage short_excerpt(const Passage& passage, Random& random) {
  const std::size_t pickup = has_pickup(passage), bars = passage.bars.size();
  const std::size_t first = pickup + random.below(bars - pickup) / 2 * 2;
  const std::size_t count = random.pick(std::array{2, 2, 4, 8});
  const Passage excerpt = passage.slice(first, std::min(bars, first + count));
  return excerpt.notes.empty() ? passage : excerpt;
}

void hide_some_labels(std::span<Conditions> labels, Random& random) {
  const bool all = random.chance(0.15);
  const auto hidden = [&] { return random.chance(0.15) || all; };
  const bool texture = hidden(), parts = hidden(), scale = hidden(), repeats = hidden(),
             plain = random.chance(0.15);
  for (Conditions& label : labels) {
    if (texture) label.texture = {};
    if (parts) label.parts = 0;
    if (plain)
      label.scale |= white_keys.to_ulong() & ~(label.scale >> 1 & 0b100000) & ~(label.scale << 1 & 0x800);
    if (scale) label.scale = 0;
    if (repeats) label.likeness = {};
    if (all) label.bar_in_eight = 0;
  }
}

}  // namespace tarrean
