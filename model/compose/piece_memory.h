#pragma once

#include <vector>

#include "model/compose/bar_plan.h"
#include "model/compose/grammar.h"

namespace tarrean {

/// What is given in one beat: by an earlier bar, by the outline's backing or by a theme.
struct Recollection {
  struct Line {
    Kept kept = Kept::nothing;
    bool exact = false;    // otherwise its pitches are drawn anew
    ControlLevels levels;  // for which it was first composed
  };

  std::optional<int> chord;
  std::array<Line, part_count> lines;
  std::vector<Word> notes;  // of the parts that keep something, in order

  Parts parts() const;
  void leave_out(Part part);
};

/// Brings back the parts that the form repeats, exactly or as a figure. The words are in the sampler's
/// context; this keeps the controls for which each was first composed.
class PieceMemory {
 public:
  void begin_beat(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
                  const Recollection& recalled);

  /// A player had the melody in this beat, so there is none to bring back.
  void lose_melody() { bars_.back().back().has_melody = false; }

  /// Notes that were composed for other levels than those now asked for stay away. `coming` says that `past`
  /// has not yet been given the beat word of `place`.
  Recollection recall(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels,
                      const Repeats& past, bool coming) const;

 private:
  struct Beat {
    std::array<ControlLevels, part_count> levels;
    bool has_melody = true;
  };

  const Beat* earlier(const BarPlan& bar, const BeatPlace& place, int bars_back) const;

  std::vector<std::vector<Beat>> bars_;
};

}  // namespace tarrean
