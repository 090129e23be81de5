#include "model/compose/cadence.h"

#include <algorithm>

#include "model/compose/chord_fit.h"

namespace tarrean {
namespace {

Allowed dominants(bool minor) {
  Allowed chords;
  for (int chord = 0; chord < chord_count; ++chord) chords[chord] = is_dominant(chord, minor);
  return chords;
}

bool in_second_half(const BeatPlace& place) { return place.index > place.remaining || place.remaining == 0; }

/// A mode is heard as one only if the music keeps coming back to its tonic.
bool comes_home(const BarPlan& bar) {
  return bar.scale && (bar.form.bar_in_eight % 4 == 1 || bar.stage == Stage::close);
}

/// In a form without cadences, the bar for the chord that marks a mode.
bool is_modal_bar(const BarPlan& bar) {
  return bar.stage < Stage::close && (bar.form.bar_in_eight - 1) % 4 == (bar.chords ? 2 : 3);
}

/// The chords of the key that best hold the theme's notes, up to the next strong beat.
Allowed chords_under_theme(const BarPlan& bar, const BeatPlace& place, int chord_before) {
  const int from = bar.theme->bars[bar.theme_bar].onset + place.onset;
  const std::array<double, chord_count> fits = chord_fits(bar.theme->notes, from, from + harmony_span(place));
  Allowed chords;
  double best = 0;
  for (int chord = no_chord + 1; chord < chord_count; ++chord) {
    chords[chord] = is_plain(chord, bar.minor);
    if (chords[chord]) best = std::max(best, fits[chord]);
  }
  // The accompanist holds its notes from one strong beat to the next.
  const bool may_stay = bar.style->info.is_melody_alone() || fits[chord_before] >= best / 2;
  if (!is_strong(place) && may_stay && chords[chord_before]) return Allowed().set(chord_before);
  for (int chord = 0; chord < chord_count; ++chord)
    chords[chord] = chords[chord] && fits[chord] >= best - 0.12;
  return chords;
}

Allowed chords_on(int root) {
  Allowed chords;
  for (int chord = no_chord + 1; chord < chord_count; ++chord) chords[chord] = root_of(chord) == root;
  return chords;
}

Allowed chords_by_form(const BarPlan& bar, const BeatPlace& place, int chord_before) {
  const Allowed tonic = Allowed().set(tonic_chord(bar.minor));
  const Allowed any = grammar::between(no_chord + 1, chord_count);
  if (bar.theme) return chords_under_theme(bar, place, chord_before);
  if (bar.stage == Stage::ending) return tonic;
  if (bar.chords) {
    if ((place.index > 0 || bar.chords->none()) && chord_before != no_chord)
      return Allowed().set(chord_before);
    const Allowed others = *bar.chords & ~chords_on(root_of(chord_before));
    return others.any() ? others : bar.chords->any() ? *bar.chords : tonic;
  }
  if (place.index == 0 && (bar.stage == Stage::opening || comes_home(bar))) return tonic;
  if (!bar.cadences) return any;
  switch (bar.stage) {
    case Stage::approach:
      return in_second_half(place) ? dominants(bar.minor) : any;
    case Stage::half_close:
      return dominants(bar.minor);
    case Stage::close:
      return tonic;
    default:
      // A chord that has filled the first two bars of a phrase must give way.
      return bar.bar_in_phrase == 2 && place.index == 0 ? any & ~Allowed().set(chord_before) : any;
  }
}

/// A mode is heard as one only through the notes that major and minor lack, so a chord with one leads home.
Allowed modal_chords_due(const BarPlan& bar, const BeatPlace& place) {
  const bool due =
      bar.cadences ? bar.stage == Stage::half_close || (bar.stage == Stage::approach && in_second_half(place))
                   : is_modal_bar(bar);
  Allowed chords;
  for (int chord = no_chord + 1; due && !bar.theme && chord < chord_count; ++chord)
    chords[chord] = (tones_of(chord) & ~white_keys).any();
  return chords;
}

}  // namespace

bool scale_gives_chord(const BarPlan& bar) {
  return comes_home(bar) || (bar.scale && (*bar.scale & ~white_keys).any() && is_modal_bar(bar));
}

Allowed chords_in(std::bitset<12> scale, bool minor) {
  Allowed chords;
  for (int chord = no_chord + 1; chord < chord_count; ++chord) {
    chords[chord] = (tones_of(chord) & ~scale).none() &&
                    (quality_of(chord) != Quality::diminished || root_of(chord) == home_tonic(minor));
  }
  return (chords & chords_on(home_tonic(minor))).any() ? chords : chords.set(tonic_chord(minor));
}

Allowed chords_for(const BarPlan& bar, const BeatPlace& place, int chord_before) {
  const Allowed chords = chords_by_form(bar, place, chord_before);
  if (!bar.scale) return chords;
  const Allowed in_scale = chords_in(*bar.scale, bar.minor), home = chords_on(home_tonic(bar.minor));
  const Allowed modal = modal_chords_due(bar, place) & in_scale;
  if (const Allowed both = bar.cadences ? modal : modal & chords; both.any()) return both;
  if ((chords & in_scale).any()) return chords & in_scale;
  // A mode without the leading note closes from another chord.
  const Allowed instead = in_scale & (chords[tonic_chord(bar.minor)] ? home : ~home);
  return instead.any() ? instead : in_scale;
}

int harmony_left(const BarPlan& bar, const BeatPlace& place) {
  for (int beat = place.index + 1; beat < place.shape.beats(); ++beat) {
    const BeatPlace next = place.shape.beat(beat);
    const std::vector<int>* given = bar.theme ? &bar.theme->bars[bar.theme_bar].chords : nullptr;
    if (is_strong(next) || (given && (*given)[beat] != (*given)[place.index]) ||
        (bar.cadences && bar.stage == Stage::approach && in_second_half(next) != in_second_half(place))) {
      return next.onset - place.onset;
    }
  }
  return place.shape.length - place.onset;
}

Parts parts_due(const BarPlan& bar, const Context& context) {
  const BeatPlace& place = context.place();
  const bool closes = place.index == 0 && bar.stage >= (bar.cadences ? Stage::close : Stage::ending);
  Parts overdue;
  for (int part = 0; bar.style->info.has_drums() && in_second_half(place) && part < part_count; ++part)
    overdue[part] = bar.form.outlines[part].height > 0 && !context.has_played_in_bar(Part(part));
  return overdue | Parts()
                       .set(static_cast<int>(Part::drums))
                       .set(static_cast<int>(Part::bass),
                            closes || (bar.cadences && place.index == 0 && bar.bar_in_phrase == 0))
                       .set(static_cast<int>(Part::lead), closes);
}

void shape_close(const BarPlan& bar, const Context& context, bool melody_has_landed, NoteRequest& request) {
  if (bar.stage < (bar.cadences ? Stage::half_close : Stage::ending)) return;
  const BeatPlace& place = context.place();
  if (bar.stage == Stage::ending) {
    if (place.index > 0 || request.earliest > 0) request.parts.reset();
    request.melody_classes = std::bitset<12>().set(home_tonic(bar.minor));
  } else if (!melody_has_landed) {
    // A tune that stands alone is not heard to close unless it comes home.
    const bool on_root = bar.stage == Stage::close && bar.style->info.is_melody_alone();
    request.melody_classes =
        on_root ? std::bitset<12>().set(root_of(context.chord())) : tones_of(context.chord());
  } else if (bar.stage == Stage::close && (place.remaining > 0 || place.index < 2)) {
    request.parts.reset(static_cast<int>(Part::lead));
  }
}

}  // namespace tarrean
