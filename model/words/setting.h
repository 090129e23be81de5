#pragma once

#include <cstdint>
#include <vector>

#include "model/score/metre.h"
#include "model/words/word.h"

namespace tarrean {

/// What a bar does in its phrase.
enum class Stage : std::uint8_t {
  flowing,
  opening,     // of a piece or section: nothing before it need be continued
  starting,    // a phrase, after a close
  approach,    // leads to a close
  half_close,  // the melody rests on the dominant
  close,       // the melody rests on the tonic
  ending       // the last bar of a piece
};
inline constexpr int stage_count = 7;

inline constexpr int style_slots = 8;
inline constexpr int energy_levels = 22;
inline constexpr int mood_levels = 9;
inline constexpr int register_levels = 22;
inline constexpr int tension_levels = 8;

/// What the network is told at every word. In training these are measured from the notes to come.
struct Conditions {
  int style = 0;
  int energy = 0;
  int mood = 0;
  int pitch_register = 0;
  int tension = 0;
  bool minor = false;
  Stage stage = Stage::flowing;

  bool operator==(const Conditions&) const = default;
};

// From a measurement to its level, unrounded.
double energy_level(double notes_a_quarter);
double register_level(double mean_pitch);
double mood_level(double brightness);
int tension_level(double clash);

// And back.
double notes_a_quarter_at(int energy);
int mean_pitch_at(int pitch_register);

struct BeatPlace;

/// A bar's length and kind of beat: quarter notes, or dotted quarters when `compound`.
struct BarShape {
  int length = 4 * pulses_a_quarter;
  bool compound = false;

  static BarShape of(Metre metre);
  bool operator==(const BarShape&) const = default;

  int beat_length() const { return compound ? longest_beat : pulses_a_quarter; }
  int beats() const { return (length + beat_length() - 1) / beat_length(); }
  /// The last beat is short in a metre such as 7/8.
  BeatPlace beat(int index) const;
};

/// Where a beat lies in its bar.
struct BeatPlace {
  int onset = 0;  // pulses from the bar line
  int length = pulses_a_quarter;
  int index = 0;
  int remaining = 0;  // beats after it
  BarShape shape;
};

/// A time signature that has this shape.
Metre metre_for(BarShape shape);

/// All that is given, not composed, about a beat.
struct Setting {
  BeatPlace place;
  Conditions conditions;
};

struct SetWord {
  Word word;
  Setting setting;
};

}  // namespace tarrean
