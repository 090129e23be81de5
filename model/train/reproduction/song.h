#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/score/score.h"
#include "model/words/word.h"

namespace tarrean {

/// One voice on the grid of pulses, in its written key.
struct Song {
  std::vector<int> bars;        // their lengths; a pickup is a short bar
  std::vector<GridNote> notes;  // by onset, and never two at once

  bool operator==(const Song&) const = default;

  /// Keeps the top note of each onset, ends each where the next begins, and drops the bars after the last.
  void tidy();
};

/// The top line. Nothing when there is no pitched note.
std::optional<Song> song_of(const Score& score);

/// A tunebook in ABC, which reads back as the same songs.
std::string abc_of(std::span<const Song> songs, const std::string& title);

}  // namespace tarrean
