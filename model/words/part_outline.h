#pragma once

#include <compare>
#include <cstdint>

namespace tarrean {

/// How much of an earlier bar's figure a part keeps. Each keeps all that those before it do.
enum class Kept : std::uint8_t {
  nothing,
  rhythm,     // as many notes at the same places
  contour,    // each moves the same way from the one before
  intervals,  // and as far, within a tone
  pitches
};
inline constexpr int kept_count = 5;

/// What a move by so many semitones keeps of the earlier figure's move.
constexpr Kept kept_by(int move, int earlier) {
  if ((move <=> 0) != (earlier <=> 0)) return Kept::rhythm;
  return move - earlier > 2 || earlier - move > 2 ? Kept::contour : Kept::intervals;
}

/// What an outline says of one pitched part in one bar. The composer uses it; the network is not told.
struct PartOutline {
  std::uint8_t height = 0;    // the even pitch that its top line lies around; 0 where nothing is said
  Kept kept = Kept::nothing;  // of the bar that the bar takes after

  bool operator==(const PartOutline&) const = default;
};

}  // namespace tarrean
