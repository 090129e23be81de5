#pragma once

#include <bitset>
#include <optional>

namespace tarrean {

/// A harmony that a player sets, at the pitch at which it sounds.
struct HeldChord {
  int chord = 0;            // the nearest that the network knows
  std::bitset<12> classes;  // as they are held

  bool operator==(const HeldChord&) const = default;
};

/// Follows a player's hand from step to step. A chord is three keys or more, and lasts to the first bar line
/// after they are let go, so that the hand can move to the next.
class ChordHand {
 public:
  const std::optional<HeldChord>& follow(const std::bitset<128>& keys, bool bar_line);

 private:
  std::bitset<128> keys_;
  std::optional<HeldChord> held_;
};

/// The transposition nearest to `from` on the circle of fifths in whose key the chord is at home.
int transposition_for(const HeldChord& held, int from, bool minor);

}  // namespace tarrean
