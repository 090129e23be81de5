#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "model/score/limits.h"
#include "model/score/written/cursor.h"

namespace tarrean {

/// What K: and V: fields say about how a voice's letters sound.
struct AbcTuning {
  std::array<int, 7> signature{};  // semitones, for the letters A to G
  double clef_octaves = 0, octaves = 0, semitones = 0, midi_semitones = 0;

  double shift() const { return 12 * (clef_octaves + octaves) + semitones + midi_semitones; }
};

/// K:, such as "F#m", "D exp ^f _b" or "clef=treble-8".
void read_abc_key(std::string_view text, AbcTuning& tuning);

/// What follows a voice's id in V:.
void read_abc_voice(std::string_view text, AbcTuning& tuning, std::string& name);

/// M:; none for free metre.
std::optional<Metre> abc_metre(std::string_view text);

/// L:, in quarters.
double abc_unit(std::string_view text);

/// Q:, in quarters a minute; none where it gives only words.
std::optional<double> abc_tempo(std::string_view text, double unit);

/// The header's P: written out: "ABAB" for "(AB)2". Empty where it is a remark and not an order.
std::string abc_part_order(std::string_view text, Allowance& allowance);

/// A chord symbol in the usual spelling; empty for other text in quotes, such as a fingering.
std::string abc_chord_name(std::string_view text);

/// A factor such as "3", "3/2" or "//"; 1 where there is none.
double take_abc_factor(Cursor& cursor);

/// Semitones, of "^", "__" or "=". Microtones go to a semitone beside them.
std::optional<int> take_abc_accidental(Cursor& cursor);

}  // namespace tarrean
