#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/score/limits.h"

namespace tarrean {

/// The signs on one bar that decide which bar is played next.
struct RepeatSigns {
  // At the start of the bar.
  bool opens = false;
  std::uint32_t endings = 0;  // a bracket begins; bit n is set where pass n + 1 takes it
  bool segno = false;
  bool movement = false;  // where a later da capo goes back to

  // At its end.
  int times = 0;  // of a closing repeat sign: how often the passage is played in all
  bool ends_bracket = false;
  bool ends_section = false;  // a later closing sign with no opening one goes back no further
  bool to_coda = false;
  bool fine = false;
  bool da_capo = false;
  bool dal_segno = false;
};

/// "1, 3" or "1-3" as RepeatSigns::endings.
std::uint32_t ending_passes(std::string_view numbers);

/// Sets the signs that words such as "D.C. al Fine" or "Fine" stand for. Other words set none.
void read_jump_words(std::string_view words, RepeatSigns& signs);

/// The indices of the bars as they are played. A jump is taken once, and no repeat is taken after it.
std::vector<std::size_t> playing_order(std::span<const RepeatSigns> bars, Allowance& allowance);

}  // namespace tarrean
