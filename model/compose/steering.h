#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/score/metre.h"

namespace tarrean {

class Style;
struct Theme;

/// A shipped style (`calm`, `piano`, `band`, `song`) or the path of a model. Styles of one file share its
/// weights. Reads and quantises, so call it away from the timing threads. Throws UserError.
std::shared_ptr<const Style> load_style(const std::string& name_or_path);

/// The tempo at which a style rests, in quarter notes a minute.
double resting_tempo(const Style& style);

struct Key {
  int tonic = 0;              // pitch class, C = 0
  std::optional<bool> minor;  // unset: `mood` chooses

  bool operator==(const Key&) const = default;
};

/// "D", "F# minor", "Bbm". Throws UserError.
Key parse_key(std::string_view text);
std::string key_name(Key key);

/// "3/4", "6/8". Throws UserError.
Metre parse_metre(std::string_view text);

/// The controls that the composer hears. The defaults are the resting values.
struct Steering {
  std::shared_ptr<const Style> style;
  double tempo = 96;       // quarter notes a minute
  double temperature = 1;  // 0 to 2; 1 is the style's own
  double energy = 0.5;     // these four run from 0 to 1
  double mood = 0.6;
  double pitch_register = 0.5;
  double tension = 0.3;
  std::optional<Key> key;      // unset: the composer chooses, and moves between sections
  std::optional<Metre> metre;  // unset: one that suits the style
  bool playing = true;
  std::bitset<128> held_keys;          // three or more set the harmony
  std::shared_ptr<const Theme> theme;  // another one begins a new piece
  bool accompany = true;               // whether a style that has only a melody is given chords and a bass
};

}  // namespace tarrean
