#include "model/words/context.h"

#include <algorithm>
#include <numeric>

#include "model/words/chord.h"
#include "model/words/feature_writer.h"

namespace tarrean {
namespace {

constexpr std::array time_left_bounds{0, 6, 12, 18, 24, 36, 48, 72};
constexpr int time_left_levels = time_left_bounds.size() + 1;

constexpr std::array<int, field_count> cue_sizes{
    1,                                // type
    longest_beat + 1,                 // position: the one before
    2 * stage_count,                  // tempo: the stage and mode of the new beat
    3 * chord_count,                  // chord: the one before, and the weight of the new beat
    chord_count,                      // part: the chord
    2 * part_count * 128,             // pitch: the part's last, and whether that sounds with this one
    part_count* note_lengths.size(),  // duration: the part's last
    part_count* velocity_levels};     // velocity: the part's last

constexpr int rows_before(const std::array<int, field_count>& sizes, int field) {
  return std::accumulate(sizes.begin(), sizes.begin() + field, 0);
}

int metrical_weight(const BeatPlace& place) {
  if (place.index == 0) return 2;
  return place.index == place.remaining + 1 ? 1 : 0;
}

}  // namespace

int feature_rows() {
  // The last feature has 16 rows, and an empty context selects the first of them.
  return Context().features({}).back() + 16;
}

int link_rows() { return rows_before(field_sizes, field_count) + rows_before(cue_sizes, field_count); }

void Context::add(const Word& word, const Setting& setting) {
  last_ = word;
  if (word.type() == beat_word) {
    for (Voice& voice : voices_) {
      voice.onset = -1;
      voice.end = std::max(0, voice.end - place_.length);
    }
    for (int& end : class_ends_) end = std::max(0, end - place_.length);
    place_ = setting.place;
    tempo_ = word[Field::tempo];
    chord_ = word[Field::chord];
    notes_in_beat_ = 0;
    return;
  }
  ++notes_in_beat_;
  const int end = position() + word.pulses();
  Voice& voice = voices_[word[Field::part]];
  if (voice.onset != position()) voice.top_pitch = word[Field::pitch];
  voice.onset = position();
  voice.end = std::max(voice.end, end);
  voice.duration = word[Field::duration];
  voice.velocity = word[Field::velocity];
  if (word.part() == Part::drums) return;
  int& class_end = class_ends_[pitch_class(word[Field::pitch])];
  class_end = std::max(class_end, end);
}

void Context::change_chord(int chord) {
  chord_ = chord;
  for (int i = 0; i < 12; ++i) class_ends_[i] *= tones_of(chord)[i];
}

int Context::time_left(Part part) const {
  const int left = voices_[static_cast<int>(part)].end - position();
  return static_cast<int>(std::ranges::lower_bound(time_left_bounds, left) - time_left_bounds.begin());
}

std::bitset<12> Context::sounding_at(int position) const {
  std::bitset<12> classes;
  for (int i = 0; i < 12; ++i) classes[i] = class_ends_[i] > position;
  return classes;
}

Features Context::features(const Conditions& conditions) const {
  const bool note = last_.type() == note_word;
  const bool drum = note && last_.part() == Part::drums;
  const bool pitched = note && !drum;
  const int pitch = last_[Field::pitch];
  FeatureWriter<feature_count> out;

  out.put(note ? 1 + last_[Field::part] : 0, 1 + part_count);
  out.put(note ? 1 + position() : 0, 1 + longest_beat);
  out.put(tempo_, tempo_levels);
  out.put(chord_, chord_count);
  out.put(pitch + 128 * drum, 256);
  out.put(pitched ? 1 + pitch_class(pitch) : 0, 13);
  out.put(pitched ? pitch / 4 : 0, 32);
  out.put(note ? 1 + last_[Field::duration] : 0, 1 + note_lengths.size());
  out.put(note ? 1 + last_[Field::velocity] : 0, 1 + velocity_levels);

  out.put(place_.index, 8);
  out.put(place_.remaining, 8);
  out.put(place_.length / pulses_a_sixteenth, 7);

  out.put(conditions.style, style_slots);
  out.put(conditions.energy, energy_levels);
  out.put(conditions.energy / 4, energy_levels / 4 + 1);  // lets neighbouring levels share what they learn
  out.put(conditions.mood, mood_levels);
  out.put(conditions.pitch_register, register_levels);
  out.put(conditions.pitch_register / 4, register_levels / 4 + 1);
  out.put(conditions.tension, tension_levels);
  out.put(2 * static_cast<int>(conditions.stage) + conditions.minor, 2 * stage_count);

  out.put(notes_in_beat_, 20);
  for (const Part part : {Part::lead, Part::bass}) out.put(voices_[static_cast<int>(part)].top_pitch, 128);
  for (const Part part : {Part::lead, Part::bass, Part::chords}) out.put(time_left(part), time_left_levels);
  for (const int first : {0, 4, 8}) out.put(int(sounding_at(position()).to_ulong() >> first & 15), 16);
  return out.features;
}

Links Context::links(Field field, Field before, const Word& word, const Setting& setting) const {
  const int part = word[Field::part];
  const Voice& voice = voices_[part];
  const auto cue = [&]() -> int {
    switch (field) {
      case Field::type:
        return 0;
      case Field::position:
        return last_.type() == note_word ? 1 + position() : 0;
      case Field::tempo:
        return 2 * static_cast<int>(setting.conditions.stage) + setting.conditions.minor;
      case Field::chord:
        return 3 * chord_ + metrical_weight(setting.place);
      case Field::part:
        return chord_;
      case Field::pitch:
        if (voice.onset == word[Field::position]) return (part_count + part) * 128 + last_[Field::pitch];
        return part * 128 + voice.top_pitch;
      case Field::duration:
        return part * int(note_lengths.size()) + voice.duration;
      case Field::velocity:
        return part * velocity_levels + voice.velocity;
    }
    return 0;
  };
  return {rows_before(field_sizes, index_of(before)) + word[before],
          rows_before(field_sizes, field_count) + rows_before(cue_sizes, index_of(field)) + cue()};
}

}  // namespace tarrean
