#pragma once

#include <cstdint>
#include <vector>

#include "model/words/metre.h"
#include "model/words/part_outline.h"
#include "model/words/word.h"

namespace tarrean {

/// What a bar does in its phrase.
enum class Stage : std::uint8_t {
  flowing,
  opening,     // of a piece or section: nothing before it need be continued
  starting,    // a phrase, after a close
  approach,    // leads to a close
  half_close,  // the melody rests on another chord, mostly the dominant
  close,       // the melody rests on the tonic
  ending       // the last bar of a piece
};
inline constexpr int stage_count = 7;

inline constexpr int style_slots = 8;
inline constexpr int energy_levels = 22;
inline constexpr int mood_levels = 9;
inline constexpr int register_levels = 22;
inline constexpr int tension_levels = 8;

/// How a part's bar stands to an earlier one.
enum class Likeness : std::uint8_t { unknown, none, rhythm, varied, exact };
inline constexpr int likeness_count = 5;
inline constexpr int most_bars_back = 64;

/// What sets a piece apart from others of its style: how thick its chords are, how much of it lies between
/// the beats, how long its notes are and how far it swings. Each runs from 1 to `texture_levels`.
using Texture = std::array<std::uint8_t, 4>;
inline constexpr int texture_levels = 5;

/// What the network is told at every word. In training these are measured from the notes to come.
struct Conditions {
  int style = 0;
  int energy = 0;
  int mood = 0;
  int pitch_register = 0;
  int tension = 0;
  bool minor = false;
  Stage stage = Stage::flowing;

  // The form gives these where it knows them. 0 leaves one to the network.
  Texture texture{};
  std::uint8_t parts = 0;         // a bit for each that plays in the bar
  std::uint16_t scale = 0;        // a bit for each pitch class that is used around it
  std::uint8_t bar_in_eight = 0;  // from 1
  std::array<Likeness, part_count> likeness{};
  std::uint8_t bars_back = 0, drum_bars_back = 0;  // to the bars that `likeness` speaks of
  std::array<PartOutline, part_count> outlines{};

  /// Whether an outline describes this part. One that comes back exactly needs no more said.
  bool may_outline(int part) const {
    return Part(part) != Part::drums && (parts >> part & 1) && likeness[part] != Likeness::exact;
  }
  int bars_back_of(Part part) const { return part == Part::drums ? drum_bars_back : bars_back; }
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
