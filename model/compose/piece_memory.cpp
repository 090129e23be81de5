#include "model/compose/piece_memory.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <tuple>

#include "model/passage/harmony.h"

namespace tarrean {
namespace {

/// The levels for which something was composed, and those that are asked for now.
struct LevelChange {
  const ControlLevels &then, &now;

  bool within(int ControlLevels::*level, int reach) const {
    return std::abs(then.*level - now.*level) <= reach;
  }

  bool keeps_harmony() const {
    return within(&ControlLevels::temperature_tenths, 5) && within(&ControlLevels::tension_tenths, 2) &&
           within(&ControlLevels::mood, 2);
  }

  /// A melody is what a listener knows again, so it outlasts a larger change.
  Kept most_kept(Part part) const {
    if (!within(&ControlLevels::temperature_tenths, 5) ||
        !within(&ControlLevels::energy, part == Part::lead ? 3 : 1))
      return Kept::nothing;
    const bool pitches_suit =
        keeps_harmony() && within(&ControlLevels::pitch_register, 1 + (part == Part::lead));
    return part == Part::drums || pitches_suit ? Kept::pitches : Kept::rhythm;
  }
};

void add_notes(std::span<const Word> notes, Part part, Recollection& recalled) {
  std::ranges::copy_if(notes, std::back_inserter(recalled.notes),
                       [&](const Word& note) { return note.part() == part; });
}

/// Gives what no earlier bar has given.
void add_backing(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
                 Recollection& recalled) {
  const Backing::Beat beat = bar.backing[place.index];
  const LevelChange change{bar.backing_levels, levels};
  if (!recalled.chord && beat.chord != no_chord && change.keeps_harmony()) recalled.chord = beat.chord;
  if (beat.rhythm == 0) return;
  for (const Part part : accompanying_parts) {
    Recollection::Line& line = recalled.lines[int(part)];
    if (!bar.parts[int(part)] || line.kept != Kept::nothing || change.most_kept(part) == Kept::nothing)
      continue;
    line = {Kept::rhythm, false, levels};
    add_notes(bar.backing_rhythms[beat.rhythm - 1], part, recalled);
  }
}

void add_theme(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
               Recollection& recalled) {
  const GridBar& given = bar.theme->bars[bar.theme_bar];
  const int onset = given.onset + place.onset;
  if (given.chords[place.index] != no_chord) recalled.chord = given.chords[place.index];
  recalled.lines[int(Part::lead)] = {Kept::pitches, true, levels};
  for (const GridNote& note : notes_between(bar.theme->notes, onset, onset + place.length)) {
    if (note.part == Part::lead) recalled.notes.push_back(make_note_word(note, onset));
  }
}

}  // namespace

Parts Recollection::parts() const {
  Parts given;
  for (int part = 0; part < part_count; ++part) given[part] = lines[part].kept != Kept::nothing;
  return given;
}

void Recollection::leave_out(Part part) {
  lines[int(part)] = {};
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
  for (int part = 0; const Recollection::Line& line : recalled.lines)
    beat.levels[part++] = line.kept == Kept::nothing ? levels : line.levels;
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
    const ControlLevels& then = beat->levels[number];
    const bool repeats = bar.form.likeness[number] == Likeness::exact;
    const Kept kept = std::min(repeats ? Kept::pitches : bar.form.outlines[number].kept,
                               LevelChange{then, levels}.most_kept(part));
    if (kept == Kept::nothing || (kept < Kept::pitches && bar.style->info.outlines.empty())) continue;
    Recollection::Line& line = recalled.lines[number];
    line.kept = kept;
    line.exact = repeats && kept == Kept::pitches;
    // A figure has the rhythm of then, and the pitches of now.
    line.levels = line.exact ? then : levels;
    line.levels.energy = then.energy;
    line.levels.temperature_tenths = then.temperature_tenths;
    keeps_chord |= line.exact && part != Part::lead && part != Part::drums;
    add_notes(past.notes_of(*words), part, recalled);
  }
  const Repeats::Beat* words = past.earlier(bar.form.bars_back, place, coming);
  if (keeps_chord && words && earlier(bar, place, bar.form.bars_back)) recalled.chord = words->chord;
  if (!bar.backing.empty()) add_backing(bar, place, levels, recalled);
  if (bar.theme) add_theme(bar, place, levels, recalled);
  std::ranges::stable_sort(recalled.notes, {},
                           [](const Word& note) { return std::tuple(note[Field::position], note.part()); });
  return recalled;
}

}  // namespace tarrean
