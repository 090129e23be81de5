#include "model/compose/piece_memory.h"

#include <algorithm>
#include <cstdlib>

#include "model/measure/harmony.h"
#include "model/words/chord.h"

namespace tarrean {

void Recollection::leave_out(Part part) {
  parts.reset(static_cast<int>(part));
  std::erase_if(notes, [&](const Word& note) { return note.part() == part; });
}

void PieceMemory::begin_beat(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
                             int chord) {
  bars_.resize(bar.index + 1);
  bars_.back().resize(place.index);
  bars_.back().push_back({levels, chord});
}

void PieceMemory::add_note(const Word& word) { bars_.back().back().notes.push_back(word); }

Recollection PieceMemory::recall(const BarPlan& bar, const BeatPlace& place,
                                 const ControlLevels& levels) const {
  Recollection recalled;
  const auto bring_back = [&](const Beat& beat, Part part) {
    recalled.parts.set(static_cast<int>(part));
    for (const Word& note : beat.notes) {
      if (note.part() == part) recalled.notes.push_back(note);
    }
  };
  const auto near = [&](const Beat& beat, int ControlLevels::*level, int reach) {
    return std::abs(beat.levels.*level - levels.*level) <= reach;
  };
  if (bar.recalls) {
    const Beat& beat = bars_[*bar.recalls][place.index];
    recalled.chord = beat.chord;
    if (bar.recall >= Recall::melody && beat.has_melody && near(beat, &ControlLevels::energy, 3) &&
        near(beat, &ControlLevels::pitch_register, 2) && near(beat, &ControlLevels::temperature_tenths, 5)) {
      bring_back(beat, Part::lead);
    }
    if (bar.recall == Recall::accompaniment && beat.levels == levels) {
      for (const Part part : {Part::bass, Part::chords}) bring_back(beat, part);
    }
  }
  if (bar.theme) {
    const GridBar& given = bar.theme->bars[bar.theme_bar];
    const int onset = given.onset + place.onset;
    if (given.chords[place.index] != no_chord) recalled.chord = given.chords[place.index];
    recalled.parts.set(static_cast<int>(Part::lead));
    for (const GridNote& note : notes_between(bar.theme->notes, onset, onset + place.length)) {
      if (note.part == Part::lead) recalled.notes.push_back(make_note_word(note, onset));
    }
  }
  // A drummer keeps a two-bar pattern going, and breaks out of it at the end of every other phrase.
  const int in_period = bar.index % (2 * bars_a_phrase);
  if (bar.style->info.parts[static_cast<int>(Part::drums)] && in_period >= 2 && bar.stage < Stage::close) {
    const Beat& beat = bars_[bar.index - 2][place.index];
    const bool drummed =
        std::ranges::any_of(beat.notes, [](const Word& note) { return note.part() == Part::drums; });
    if (drummed && near(beat, &ControlLevels::energy, 1)) bring_back(beat, Part::drums);
  }
  std::ranges::stable_sort(recalled.notes, {}, [](const Word& note) { return note[Field::position]; });
  return recalled;
}

}  // namespace tarrean
