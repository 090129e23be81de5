#include "model/passage/backing.h"

#include <algorithm>
#include <set>
#include <utility>

#include "model/passage/harmony.h"

namespace tarrean {
namespace {

bool accompanies(const GridNote& note) { return std::ranges::count(accompanying_parts, note.part) > 0; }

using Strokes = std::vector<std::pair<int, Part>>;  // one for each note, timed from the bar line

Strokes accompaniment_of(const Passage& passage, const GridBar& bar) {
  Strokes strokes;
  for (const GridNote& note : notes_between(passage.notes, bar.onset, bar.end())) {
    if (accompanies(note)) strokes.emplace_back(note.onset - bar.onset, note.part);
  }
  return strokes;
}

/// As the voices of a hymn do. Under another melody, their rhythm would stumble.
bool moves_with_melody(const Passage& passage) {
  std::set<int> melody, all;
  for (const GridNote& note : passage.notes) {
    if (note.part == Part::lead) melody.insert(note.onset);
    all.insert(note.onset);
  }
  return 10 * melody.size() >= 7 * all.size();
}

std::vector<Word> rhythm_between(const Passage& passage, int from, int to) {
  std::vector<Word> rhythm;
  for (const GridNote& note : notes_between(passage.notes, from, to)) {
    if (accompanies(note))
      rhythm.push_back(make_note_word({.onset = note.onset, .length = note.length, .part = note.part}, from));
  }
  return rhythm;
}

}  // namespace

Backing backing_of(const Passage& passage, BarShape shape) {
  std::vector<Strokes> strokes;
  for (const GridBar& bar : passage.bars) strokes.push_back(accompaniment_of(passage, bar));
  const bool is_band = !std::ranges::all_of(passage.notes, &GridNote::pitched);
  const bool is_choral = moves_with_melody(passage);
  Backing backing;
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    const GridBar& bar = passage.bars[i];
    const bool is_figure = is_band || (std::ranges::count(strokes, strokes[i]) >= 2 && !is_choral);
    for (int index = 0; index < shape.beats(); ++index) {
      Backing::Beat& beat = backing.beats.emplace_back();
      if (bar.shape != shape) continue;
      beat.chord = bar.chords[index];
      if (!is_figure) continue;
      const BeatPlace place = shape.beat(index);
      const int from = bar.onset + place.onset;
      const std::vector<Word> rhythm = rhythm_between(passage, from, from + place.length);
      beat.rhythm = 1 + (std::ranges::find(backing.rhythms, rhythm) - backing.rhythms.begin());
      if (beat.rhythm > backing.rhythms.size()) backing.rhythms.push_back(rhythm);
    }
  }
  return backing;
}

}  // namespace tarrean
