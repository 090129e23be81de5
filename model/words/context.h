#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "model/words/repeats.h"

namespace tarrean {

/// Rows of the input table. Their sum is the paper's concatenation and projection of embeddings.
inline constexpr int feature_count = 62;
using Features = std::array<std::int32_t, feature_count>;
int feature_rows();

/// Rows of the heads' table, added to their hidden state before a field is predicted: the value of the field
/// before it, one fact that bears on it, and from an earlier bar the field's value, that value as the part
/// has lately moved it, and how far to trust them.
using Links = std::array<std::int32_t, 5>;
int link_rows();

/// What a player would have in mind after the words so far: the beat, the chord, what is sounding and where
/// each part was. A small network learns far sooner when told this than when left to work it out.
class Context {
 public:
  void add(const Word& word, const Setting& setting);

  /// For a change of harmony within a beat, which only a player makes. Notes outside the new chord stop.
  void change_chord(int chord);

  /// The network's input for predicting the next word.
  Features features(const Conditions& conditions) const;

  /// `word` holds the fields sampled so far, up to `before`. `setting` is that of the word's own beat.
  Links links(Field field, Field before, const Word& word, const Setting& setting) const;

  const Word& last_word() const { return last_; }
  const BeatPlace& place() const { return place_; }
  bool has_played_in_bar(Part part) const { return parts_in_bar_ >> int(part) & 1; }
  /// The pitch classes that still sound at a position of this beat.
  std::bitset<12> sounding_at(int position) const;
  int chord() const { return chord_; }
  const Repeats& repeats() const { return repeats_; }
  int notes_in_beat() const { return notes_in_beat_; }

 private:
  struct Voice {
    int onset = -1;  // times are pulses from the start of this beat
    int end = 0;
    int top_pitch = 0;  // at its latest onset
    int leap = 0;       // to that from the one before
    int duration = 0;
    int velocity = usual_velocity;
  };

  int position() const { return last_[Field::position]; }
  int time_left(Part part) const;

  Word last_;
  BeatPlace place_;
  int tempo_ = 0;
  int chord_ = 0;
  int chord_beats_ = 0;  // for which it has lasted
  int notes_in_beat_ = 0, notes_in_bar_ = 0;
  unsigned parts_in_bar_ = 0;
  Repeats repeats_;
  std::array<Voice, part_count> voices_;
  std::array<int, 12> class_ends_{};
};

}  // namespace tarrean
