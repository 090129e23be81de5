#pragma once

#include "model/chords/harmoniser.h"
#include "model/compose/bar_plan.h"
#include "model/compose/control_levels.h"
#include "model/engine/distribution.h"

namespace tarrean {

/// Finds the chords for a style that has only a melody, by the chord model: one for each bar or half bar.
/// The model gives the odds of each triad under the melody so far and ahead. How well a chord fits that
/// melody counts more as `tension` falls, and the chord is drawn from those that stay in the key.
class ChordChooser {
 public:
  explicit ChordChooser(std::uint64_t seed) : random_(seed) {}

  /// The chord of a beat, out of `chords`. `ahead` is the melody up to the next strong beat, timed from this
  /// one, if it is known. Call it for every beat.
  int choose(const BarPlan& bar, const BeatPlace& place, const Allowed& chords, int chord_before,
             const std::optional<std::vector<GridNote>>& ahead, const ControlLevels& levels);

  /// A note of the melody, timed from the bar line.
  void hear(const GridNote& note);

 private:
  void begin_span(const BarPlan& bar, const BeatPlace& place);
  ChordSpan read(std::span<const GridNote> notes);

  Random random_;
  Harmoniser harmoniser_;
  ChordSpan span_{.length = 0};
  int span_onset_ = 0;
  std::vector<GridNote> heard_;  // timed from the span's start
  std::vector<MelodyNote> as_read_;
};

}  // namespace tarrean
