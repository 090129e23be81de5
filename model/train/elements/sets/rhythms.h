#pragma once

#include "model/train/elements/sets/data_files.h"

namespace tarrean {

/// A piece's notes, with nothing but their places in the metre.
struct Rhythm {
  struct Note {
    float place = 0;  // in beats, where 0 is a downbeat
    float strength = 1;
    int pitch = 60;
  };
  std::vector<Note> notes;  // in order
  int beats_a_bar = 4;
  bool compound = false;
  double played_beat = 0;  // seconds, where a person played it; 0 for a score
};

Rhythm rhythm_of(const Score& score);

/// The Groove MIDI Dataset's beats, without its fills, in its own split.
BySplit<Rhythm> read_groove(const std::filesystem::path& data);

/// Mutopia and the OpenScore Lieder. Chopin is left out, since the tests play him.
BySplit<Rhythm> read_free_scores(const std::filesystem::path& data);

}  // namespace tarrean
