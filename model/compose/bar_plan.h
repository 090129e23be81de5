#pragma once

#include <memory>
#include <optional>

#include "model/compose/control_levels.h"
#include "model/compose/style.h"
#include "model/engine/distribution.h"
#include "model/passage/passage.h"
#include "model/words/random.h"

namespace tarrean {

/// What one bar is for.
struct BarPlan {
  // Of its piece.
  std::shared_ptr<const Style> style;
  Metre metre;
  bool minor = false;
  int transposition = 0;                 // semitones from C major or A minor
  std::optional<std::bitset<12>> scale;  // that every note keeps to, in the words' key
  int piece = 0;
  std::uint64_t piece_seed = 0;

  int index = 0;  // in its piece
  Stage stage = Stage::flowing;
  bool silent = false;
  bool key_may_change = false;  // after it, so nothing is tied over
  double swell = 0;             // how much louder than usual, from -1 to 1

  /// What the network is told of the form. Its four levels are added to those of the controls.
  Conditions form;
  std::bitset<part_count> parts = ~0ULL;  // that the network may write
  bool keeps_chords = false;              // of the bar `form.bars_back` before
  int outlined_register = 0;              // the level of the real bar whose heights `form` gives

  // From an outline.
  std::vector<Backing::Beat> backing;                  // for each beat, or none
  std::span<const std::vector<Word>> backing_rhythms;  // they are the style's
  ControlLevels backing_levels;                        // that it suits

  bool cadences = false;  // whether its stage settles its chords, as in a song's phrases
  int bar_in_phrase = 0;

  // In an arrangement.
  int section = 0;
  int bar_in_section = 0;
  std::optional<Allowed> chords;  // for its downbeat, held through the bar; none set: the last one stays
  int chord_bars = 1;             // for which that chord will last

  std::shared_ptr<const Passage> theme;  // set where a bar of it gives the melody
  int theme_bar = 0;
};

/// The bars of one piece, in turn.
class PieceForm {
 public:
  virtual ~PieceForm() = default;

  /// Nothing once the piece is over.
  virtual std::optional<BarPlan> next_bar(const Steering& steering, const ControlLevels& levels) = 0;
};

// Each kind of form is given a bar with the fields of the piece.

/// Phrases of four bars in sections that come back: for a melody alone, for a theme, and for a style that
/// knows no other form.
std::unique_ptr<PieceForm> phrase_form(const BarPlan& first, const Steering& steering, Random& random);

/// One of the style's outlines, moved to the controls. It brings its metre, unless `keeps_metre`. A
/// piece that `takes_over` from one that was cut short leaves out the introduction.
std::unique_ptr<PieceForm> learned_form(const BarPlan& first, const Steering& steering,
                                        const ControlLevels& levels, const Outline& outline, bool keeps_metre,
                                        bool takes_over);

/// The sections and loops of the style's arrangement.
std::unique_ptr<PieceForm> stated_form(const BarPlan& first);

}  // namespace tarrean
