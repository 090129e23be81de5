#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tarrean {

/// One column of a Humdrum file.
struct Spine {
  enum class Kind { unnamed, notes, rhythm, dynamics, lyrics, other };
  Kind kind = Kind::unnamed;
  int part = -1;          // of notes: their own; otherwise that of the nearest notes to the left
  int first_part = 0;     // of dynamics: they hold for the parts from this one to `part`
  double busy_until = 0;  // where its last note ends, from the start of the bar
  bool floating = false;  // added by "*+", and not yet on a line with the others' notes
  std::size_t last_bar = 0,
              last_note = SIZE_MAX;  // the latest note, unless a rest or a grace note followed it

  bool timed() const { return kind == Kind::notes || kind == Kind::rhythm; }
};

Spine::Kind spine_kind(std::string_view exclusive_interpretation);

/// The spines after a line of interpretations has split, joined, exchanged, added and ended them.
std::vector<Spine> rearranged(std::span<const Spine> spines, std::span<const std::string_view> tokens);

}  // namespace tarrean
