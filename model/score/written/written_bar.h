#pragma once

#include <span>
#include <vector>

#include "model/score/limits.h"
#include "model/score/score.h"
#include "model/score/written/repeats.h"

namespace tarrean {

/// A bar as it stands on the page, which is what the ABC, kern and MusicXML readers make.
/// Onsets count from its start.
struct WrittenBar {
  struct Note : Score::Note {
    bool tied_on = false;    // to the next note of this pitch
    bool tied_back = false;  // from the one before; ABC does not say
  };
  struct Dynamic {
    double onset = 0;
    int part = 0;
    int velocity = 0;
  };

  double length = 0;
  Metre metre;
  RepeatSigns signs;
  std::vector<Note> notes;
  std::vector<Dynamic> dynamics;
  std::vector<Score::Tempo> tempos;
  std::vector<Score::ChordSymbol> chords;
};

std::vector<std::size_t> playing_order(std::span<const WrittenBar> bars, Allowance& allowance);

/// Gives each note with no velocity that of its part's latest dynamic mark on the page.
void apply_dynamics(std::span<WrittenBar> bars);

/// Adds the notes, with ties merged, and the marks of `bars` to `score`, played in `order`.
/// Returns the bars as they were played.
std::vector<Score::Bar> perform(std::span<const WrittenBar> bars, std::span<const std::size_t> order,
                                Allowance& allowance, Score& score);

}  // namespace tarrean
