#pragma once

#include <vector>

#include "model/passage/passage.h"

namespace tarrean {

/// What goes on under the melody of a piece: its chords, and when and how long the accompanying parts strike.
struct Backing {
  struct Beat {
    std::uint8_t chord = no_chord;
    std::uint16_t rhythm = 0;  // which of `rhythms`, from 1; 0 leaves it to the network

    bool operator==(const Beat&) const = default;
  };

  std::vector<Beat> beats;                 // of the whole piece, or none
  std::vector<std::vector<Word>> rhythms;  // note words, whose pitches and velocities say nothing

  bool operator==(const Backing&) const = default;
};

/// A band's rhythms are all given. Otherwise they are those that come again, and none where the accompaniment
/// moves with the melody. Every bar gets the beats of `shape`; of a bar with another, nothing is said.
Backing backing_of(const Passage& passage, BarShape shape);

}  // namespace tarrean
