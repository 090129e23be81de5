#include "model/compose/melody_sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/compose/chord_fit.h"
#include "model/compose/steering.h"

namespace tarrean {
namespace {

constexpr Sampling rhythm_sampling{0.85F, 0.95F}, pitch_sampling{0.9F, 0.96F};

int pulses_of(const CuedNote& next) { return tune_pulses(next.note.length, next.cue.unit); }

/// Those that end on the grid, and within the bar, whose melody may be given or come back without the next's.
Allowed lengths_from(const TuneCue& cue) {
  Allowed lengths;
  for (int length = 0; length < tune_length_count; ++length) {
    const int end = cue.onset + tune_pulses(length, cue.unit);
    lengths[length] = end > cue.onset && end <= cue.shape.length && (end % 3 == 0 || end % 4 == 0);
  }
  return lengths;
}

}  // namespace

void MelodySampler::set_tension(double tension) {
  if (std::exchange(tension_, tension) != tension) take_back();
}

TuneCue MelodySampler::cue_at(int onset) const {
  // The commonest note is a little shorter than the mean.
  const double usual = 0.9 * pulses_a_quarter / notes_a_quarter_at(conditions_.energy);
  return {place_.shape, onset, tune_unit_near(usual), conditions_};
}

// A gap since the last note, as after a close, is heard as part of that note.
void MelodySampler::step_rhythm(Thread& thread, const TuneCue& cue) const {
  if (cue.onset > thread.last_onset)
    thread.last.length = tune_length_within(cue.onset - thread.last_onset, cue.unit);
  networks_->rhythm.step(tune_features(thread.last, cue), thread.rhythm);
}

Distribution MelodySampler::step_pitch(Thread& thread, const TuneCue& cue, int length) const {
  networks_->pitch.step(tune_features({thread.last.pitch, length}, cue), thread.pitch);
  MelodyNetwork::Logits room;
  return {networks_->pitch.predict(thread.pitch, room), pitch_sampling.temperature * float(heat_)};
}

void MelodySampler::settle(Thread& thread, const CuedNote& next) {
  thread.repeats = next.note.pitch == thread.last.pitch ? thread.repeats + 1 : 0;
  thread.last = next.note;
  thread.last_onset = next.cue.onset;
  thread.end = std::min(next.cue.onset + pulses_of(next), next.cue.shape.length);
  ++thread.notes;
}

void MelodySampler::lean(Distribution& pitches, const Thread& thread, const CuedNote& next, int chord) const {
  // Songs dwell on a note for their words' sake.
  pitches[thread.last.pitch] /= float(1 + 2 * thread.repeats * thread.repeats);
  const auto strain = float(std::exp(3 * (tension_ - Steering().tension)));
  const bool stressed =
      next.cue.onset % place_.shape.beat_length() == 0 || pulses_of(next) >= pulses_a_quarter;
  const std::bitset<12> tones = tones_of(chord), scale = conditions_.scale != 0
                                                             ? conditions_.scale
                                                             : scale_under(chord, conditions_.minor);
  // The networks know only major and minor, so a mode's own notes take the odds of those that they replace.
  for (int pitch = 2; conditions_.scale != 0 && pitch + 1 < tune_pitch_count; ++pitch) {
    const int tone = pitch_class(tune_rest + pitch);
    if (!scale[tone] || white_keys[tone]) continue;
    for (const int side : {-1, 1})
      pitches[pitch] += scale[pitch_class(tone + side)] ? 0 : pitches[pitch + side];
  }
  for (int pitch = 1; pitch < tune_pitch_count; ++pitch) {
    const int tone = pitch_class(tune_rest + pitch);
    if (tones[tone]) continue;
    if (!scale[tone]) pitches[pitch] *= std::min(1.0F, strain * (chord == no_chord ? 0.3F : 0.1F));
    if (chord != no_chord) pitches[pitch] *= std::min(1.0F, strain * (stressed ? 0.07F : 0.6F));
  }
}

CuedNote MelodySampler::draw(Thread& thread, int onset, int chord, const NoteRequest& request) const {
  Random random(mix(seed_, thread.notes));
  CuedNote next{{}, cue_at(onset)};
  step_rhythm(thread, next.cue);
  MelodyNetwork::Logits room;
  const Distribution lengths(networks_->rhythm.predict(thread.rhythm, room),
                             rhythm_sampling.temperature * float(std::sqrt(heat_)));
  next.note.length = lengths.draw(lengths_from(next.cue), rhythm_sampling.top_p, random.uniform());

  Distribution pitches = step_pitch(thread, next.cue, next.note.length);
  lean(pitches, thread, next, chord);
  Allowed allowed = request.pitches_for(word_of(next)) >> tune_rest & grammar::between(1, tune_pitch_count);
  if (allowed.none()) allowed = grammar::between(1, tune_pitch_count);
  allowed[0] = request.due.none() && !request.must_play;
  next.note.pitch = pitches.draw(allowed, pitch_sampling.top_p, random.uniform());
  settle(thread, next);
  return next;
}

// What is requested bears on the first note alone.
void MelodySampler::draft(int from, int chord, NoteRequest request) {
  draft_.clear();
  draft_heat_ = heat_;
  Thread thread = played_;
  for (int onset = from; onset < place_.onset + harmony_span(place_); onset = thread.end) {
    draft_.push_back(draw(thread, onset, chord, request));
    if (!draft_.back().note.is_rest()) request = {};
  }
}

void MelodySampler::commit(const CuedNote& next) {
  step_rhythm(played_, next.cue);
  step_pitch(played_, next.cue, next.note.length);
  settle(played_, next);
}

void MelodySampler::pass_rests(int until) {
  while (!draft_.empty() && draft_.front().note.is_rest() && draft_.front().cue.onset < until) {
    commit(draft_.front());
    draft_.erase(draft_.begin());
  }
}

void MelodySampler::enter(const BeatPlace& place) {
  pass_rests(place_.onset + place_.length);
  if (place.index == 0) {
    played_.last_onset = std::max(played_.last_onset - place_.shape.length, -note_lengths.back());
    played_.end = 0;
    draft_.clear();
  }
  place_ = place;
}

std::optional<std::vector<GridNote>> MelodySampler::look_ahead(const Setting& setting) {
  enter(setting.place);
  looked_ahead_ = true;
  set_conditions(setting.conditions);
  draft(std::max(played_.end, place_.onset), no_chord, {});
  std::vector<GridNote> notes;
  for (const CuedNote& next : draft_) {
    if (!next.note.is_rest())
      notes.push_back({next.cue.onset - place_.onset, pulses_of(next), tune_rest + next.note.pitch});
  }
  return notes;
}

Word MelodySampler::draw_beat(const Setting& /*setting*/, double tempo, const Allowed& chords) {
  constexpr std::array<float, chord_count> alike{};
  return make_beat_word(tempo, Distribution(alike, 1).draw(chords, 1, 0));
}

Word MelodySampler::word_of(const CuedNote& next) const {
  const auto longer = std::ranges::upper_bound(note_lengths.begin() + 1, note_lengths.end(), pulses_of(next));
  return make_note_word({next.cue.onset, *(longer - 1), tune_rest + next.note.pitch}, place_.onset);
}

std::optional<Word> MelodySampler::next_in_beat() const {
  const auto next = std::ranges::find_if(draft_, [](const CuedNote& cued) { return !cued.note.is_rest(); });
  if (next == draft_.end() || next->cue.onset >= place_.onset + place_.length) return std::nullopt;
  return word_of(*next);
}

std::optional<Word> MelodySampler::draw_note(const NoteRequest& request) {
  if (request.given || !request.parts[static_cast<int>(Part::lead)]) {
    draft_.clear();
    return request.given;
  }
  const int now = place_.onset + request.earliest;
  pass_rests(now);
  const std::optional<Word> next = next_in_beat();
  const bool urgent = request.due.any() || request.must_play;
  const bool suits = next ? request.pitches_for(*next)[(*next)[Field::pitch]] &&
                                (!urgent || (*next)[Field::position] == request.earliest)
                          : !urgent;
  if (draft_.empty() || draft_.front().cue.onset < now || draft_heat_ != heat_ || !suits)
    draft(urgent ? now : std::max(now, played_.end), context_.chord(), request);
  return next_in_beat();
}

Distribution MelodySampler::melody_odds(int position) {
  const TuneCue cue = cue_at(place_.onset + position);
  Thread thread = played_;
  Distribution odds = step_pitch(thread, cue, tune_length_within(tune_units[cue.unit], cue.unit));
  for (int pitch = largest_field - 1; pitch >= 0; --pitch)
    odds[pitch] = pitch > tune_rest ? odds[pitch - tune_rest] : 0;
  return odds;
}

void MelodySampler::play(const Word& word, const BeatPlace& place) {
  if (word.type() == beat_word) {
    if (!std::exchange(looked_ahead_, false)) {
      enter(place);
      if (word[Field::chord] != context_.chord()) draft_.clear();
    }
  } else if (const int onset = place.onset + word[Field::position]; word == next_in_beat()) {
    pass_rests(onset);
    commit(draft_.front());
    draft_.erase(draft_.begin());
  } else {
    draft_.clear();
    const TuneCue cue = cue_at(onset);
    commit({{tune_pitch(word[Field::pitch]), tune_length_within(word.pulses(), cue.unit)}, cue});
  }
  context_.add(word, {place, conditions_});
}

}  // namespace tarrean
