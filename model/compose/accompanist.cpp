#include "model/compose/accompanist.h"

#include <algorithm>
#include <utility>

#include "model/compose/cadence.h"
#include "model/compose/chord_fit.h"
#include "model/compose/figuration.h"

namespace tarrean {
namespace {

/// The chord lies in the octave up to this pitch, so each voice moves to the nearest note of the next chord.
int top_of_chord(const Accompanist::Moment& now) { return std::clamp(now.melody_centre - 6, 57, 76); }

/// A part's symbols from this sixteenth until the harmony may change.
std::string symbols_ahead(const std::array<std::string_view, 2>& beats, const BarPlan& bar,
                          const Accompanist::Moment& now) {
  const std::size_t sixteenths = harmony_left(bar, now.place) / pulses_a_sixteenth;
  std::string symbols(beats[!is_strong(now.place)]);
  while (symbols.size() < sixteenths) symbols += beats[1];
  return symbols.substr(0, sixteenths).substr(now.position / pulses_a_sixteenth);
}

int pulses_sounding(std::string_view symbols) {
  const bool rings = symbols[0] >= '1' && symbols[0] <= '3';
  const std::array strikes_it{symbols[0], 'C', 'D'};
  const std::size_t end = rings ? symbols.find_first_of({strikes_it.data(), strikes_it.size()}, 1)
                                : symbols.find_first_not_of('-', 1);
  return int(std::min(end, symbols.size())) * pulses_a_sixteenth;
}

}  // namespace

// Above its rest, `tension` trades the fifth for a note of the key that lies a semitone from one of the
// chord.
void Accompanist::take_chord(const BarPlan& bar, const Moment& now, const ControlLevels& levels) {
  classes_ = now.held.value_or(tones_of(now.chord));
  if (now.held || bar.stage >= Stage::close || !random_.chance((levels.tension_tenths - 3) / 7.0)) return;
  const std::bitset<12> rubbing = bar.scale.value_or(scale_under(now.chord, bar.minor)) &
                                  (transposed_classes(classes_, 1) | transposed_classes(classes_, -1));
  for (const int step : {11, 2, 5, 9, 8, 1}) {
    if (!rubbing[pitch_class(root_of(now.chord) + step)]) continue;
    classes_.set(pitch_class(root_of(now.chord) + step));
    if (step != 8) classes_.reset(pitch_class(root_of(now.chord) + 7));
    return;
  }
}

void Accompanist::strike_bass(const Moment& now, int length) {
  const int lowest = std::max(38, top_of_chord(now) - 25), root = root_of(now.chord);
  int tone = pitch_class(bass_notes_++ % 2 == 1 && classes_[pitch_class(root + 7)] ? root + 7 : root);
  while (!classes_[tone]) tone = pitch_class(tone + 1);
  words_.push_back(
      make_note_word({now.position, length, lowest + pitch_class(tone - lowest), Part::bass}, 0));
}

void Accompanist::strike_chord(const Moment& now, char symbol, int length) {
  const int top = top_of_chord(now), count = static_cast<int>(classes_.count());
  // A chord of four notes has two in the middle.
  const auto place_of = [&](int voice) { return voice == 0 ? '1' : voice == count - 1 ? '3' : '2'; };
  for (int pitch = top - 11, voice = 0; pitch <= top; ++pitch) {
    if (!classes_[pitch_class(pitch)]) continue;
    const char place = place_of(voice++);
    if (symbol == 'C' || symbol == place || (symbol == 'D' && place != '1'))
      words_.push_back(make_note_word({now.position, length, pitch, Part::chords}, 0));
  }
}

const std::vector<Word>& Accompanist::play(const BarPlan& bar, const Moment& now,
                                           const ControlLevels& levels) {
  words_.clear();
  const bool strong = now.position == 0 && is_strong(now.place), bar_line = strong && now.place.index == 0;
  if (bar.stage == Stage::ending && !bar_line) return words_;
  if (bar_line && (bar.index == 0 || bar.stage == Stage::opening)) broken_ = random_.chance(0.5);
  // Before a close, notes end on a weak beat in case the chord changes there. They are struck again if it
  // does not.
  const bool ran_out =
      now.position == 0 && !strong &&
      harmony_left(bar, now.place.shape.beat(now.place.index - 1)) == now.place.shape.beat_length();
  const bool changed = now.chord != chord_ || now.held != held_ || ran_out;
  chord_ = now.chord;
  held_ = now.held;
  if (changed || strong) take_chord(bar, now, levels);
  if (changed || bar_line) bass_notes_ = 0;

  const Figuration& figuration = figuration_for(now.place.shape.compound, broken_, levels.energy_tenths);
  std::string bass = symbols_ahead(figuration.bass, bar, now),
              chords = symbols_ahead(figuration.chords, bar, now);
  if (changed) bass[0] = 'B';
  if (bar.stage == Stage::ending || (changed && (now.held || chords[0] == '-'))) chords[0] = 'C';
  if (bass[0] == 'B') strike_bass(now, pulses_sounding(bass));
  strike_chord(now, chords[0], pulses_sounding(chords));
  return words_;
}

}  // namespace tarrean
