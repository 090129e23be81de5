#include "model/compose/piece_memory.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "model/passage/harmony.h"

namespace tarrean {
namespace {

/// A melody is what a listener knows again, so it outlasts a larger change.
Kept most_kept(Part part, const ControlLevels& then, const ControlLevels& now) {
  const auto near = [&](int ControlLevels::*level, int reach) {
    return std::abs(then.*level - now.*level) <= reach;
  };
  if (!near(&ControlLevels::temperature_tenths, 5) ||
      !near(&ControlLevels::energy, part == Part::lead ? 3 : 1))
    return Kept::nothing;
  const bool pitches_suit = near(&ControlLevels::pitch_register, 1 + (part == Part::lead)) &&
                            near(&ControlLevels::tension_tenths, 2) && near(&ControlLevels::mood, 2);
  return part == Part::drums || pitches_suit ? Kept::pitches : Kept::rhythm;
}

}  // namespace

void Recollection::leave_out(Part part) {
  parts.reset(static_cast<int>(part));
  figures.reset(static_cast<int>(part));
  std::erase_if(notes, [&](const Word& note) { return note.part() == part; });
}

const PieceMemory::Beat* PieceMemory::earlier(const BarPlan& bar, const BeatPlace& place,
                                              int bars_back) const {
  const int index = bar.index - bars_back;
  if (bars_back == 0 || index < 0 || index >= std::ssize(bars_) || place.index >= std::ssize(bars_[index]))
    return nullptr;
  return &bars_[index][place.index];
}

void PieceMemory::begin_beat(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
                             const Recollection& recalled) {
  Beat beat;
  for (int part = 0; part < part_count; ++part) {
    const Beat* source = earlier(bar, place, bar.form.bars_back_of(Part(part)));
    beat.levels[part] = source && (recalled.parts & ~recalled.figures)[part] ? source->levels[part] : levels;
    if (!source || !recalled.figures[part]) continue;
    beat.levels[part].energy = source->levels[part].energy;
    beat.levels[part].temperature_tenths = source->levels[part].temperature_tenths;
  }
  bars_.resize(bar.index + 1);
  bars_.back().resize(place.index);
  bars_.back().push_back(beat);
}

Recollection PieceMemory::recall(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
                                 const Repeats& past, bool coming) const {
  Recollection recalled;
  bool keeps_chord = bar.keeps_chords;
  for (int number = 0; number < part_count; ++number) {
    const auto part = Part(number);
    const int back = bar.form.bars_back_of(part);
    const Beat* beat = earlier(bar, place, back);
    const Repeats::Beat* words = past.earlier(back, place, coming);
    if (!bar.parts[number] || !beat || !words || (part == Part::lead && (!beat->has_melody || bar.theme)))
      continue;
    const bool exact = bar.form.likeness[number] == Likeness::exact;
    const Kept kept = std::min(exact ? Kept::pitches : bar.form.outlines[number].kept,
                               most_kept(part, beat->levels[number], levels));
    if (kept == Kept::nothing || (kept < Kept::pitches && bar.style->info.outlines.empty())) continue;
    recalled.parts.set(number);
    recalled.figures[number] = !exact || kept < Kept::pitches;
    recalled.kept[number] = kept;
    keeps_chord |= !recalled.figures[number] && part != Part::lead && part != Part::drums;
    for (const Word& note : past.notes_of(*words)) {
      if (note.part() == part) recalled.notes.push_back(note);
    }
  }
  const Repeats::Beat* words = past.earlier(bar.form.bars_back, place, coming);
  if (keeps_chord && words && earlier(bar, place, bar.form.bars_back)) recalled.chord = words->chord;
  if (bar.theme) {
    const GridBar& given = bar.theme->bars[bar.theme_bar];
    const int onset = given.onset + place.onset;
    if (given.chords[place.index] != no_chord) recalled.chord = given.chords[place.index];
    recalled.parts.set(static_cast<int>(Part::lead));
    recalled.kept[static_cast<int>(Part::lead)] = Kept::pitches;
    for (const GridNote& note : notes_between(bar.theme->notes, onset, onset + place.length)) {
      if (note.part == Part::lead) recalled.notes.push_back(make_note_word(note, onset));
    }
  }
  std::ranges::stable_sort(recalled.notes, {},
                           [](const Word& note) { return std::tuple(note[Field::position], note.part()); });
  return recalled;
}

}  // namespace tarrean
