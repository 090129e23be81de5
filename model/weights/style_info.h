#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/weights/outline.h"

namespace tarrean {

/// The levels to which a control's 0 and 1 lead.
using LevelRange = std::array<double, 2>;

/// How one drummer's strokes lie against the grid, in 480ths of a quarter note.
struct DrumFeel {
  static constexpr int kinds = 3;  // bass drum, snare and toms, cymbals
  static constexpr int kind_of(int key) { return key <= 36 ? 0 : key == 42 || key == 46 || key > 48 ? 2 : 1; }

  std::array<int, 4 * kinds> late{};  // for each kind, on each sixteenth of a beat
  int spread = 0;                     // the standard deviation around those

  bool operator==(const DrumFeel&) const = default;
};

/// One of the manners in which a network can play.
struct StyleInfo {
  std::string name;
  int slot = 0;  // its value of `Conditions::style`
  double tempo = 96;
  std::vector<Metre> metres{{4, 4}};  // each new piece draws one
  std::array<int, part_count> programs{};
  std::array<bool, part_count> parts{true, true, true};
  LevelRange energy{6, 16};
  LevelRange pitch_register{6, 14};
  LevelRange tension{0, 6};
  bool sustained = false;     // played with the pedal
  double temperature = 0.87;  // a network that has read little music is drawn colder, and without its tails
  double top_p = 0.95;
  std::vector<Outline> outlines;  // its form, learned
  std::string arrangement;        // or stated, as a TOML table; with neither, phrases of four bars
  std::vector<DrumFeel> feels;

  bool has_drums() const { return parts[int(Part::drums)]; }
  bool is_melody_alone() const { return parts == std::array<bool, part_count>{true} && arrangement.empty(); }
  bool operator==(const StyleInfo&) const = default;
};

/// As JSON.
std::string encode_styles(const std::vector<StyleInfo>& styles);

/// Also reads those of version 1. Throws std::exception.
std::vector<StyleInfo> decode_styles(std::string_view text);

}  // namespace tarrean
