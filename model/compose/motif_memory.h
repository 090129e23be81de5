#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/engine/distribution.h"

// Music says again what it has just said, on any degree and at any place in the bar, and a small network
// notices too little of that. This remembers one line's moves. A move is likelier the longer the run of moves
// and rhythm that led to it before, and has now come again.

namespace tarrean {

class MotifMemory {
 public:
  static constexpr int longest_match = 6;
  using Matches = std::array<std::uint8_t, largest_field>;

  /// `onset` is in pulses, from any fixed time. Of notes that start together, the first counts.
  void hear(int pitch, std::int64_t onset);

  /// For each pitch of a note at `onset`: how many moves, its own included, it would repeat.
  Matches matches(std::int64_t onset) const;

  void lean(std::int64_t onset, Distribution& pitches) const;

  /// Where a cell of two to eight notes has begun its third round, the pitch that would go on with it.
  std::optional<int> circling_pitch() const;

 private:
  struct Move {
    int steps = 0;  // of a scale
    int wait = 0;   // pulses since the note before
    int pitch = 0;  // to which it led

    bool is_like(const Move& other) const { return steps == other.steps && wait == other.wait; }
  };
  static constexpr int kept = 96;

  const Move& back(int moves) const { return moves_[(count_ - 1 - moves) % kept]; }

  std::array<Move, kept> moves_;  // a ring
  std::int64_t count_ = 0, onset_ = 0;
  int pitch_ = 0;
};

}  // namespace tarrean
