#pragma once

#include <vector>

#include "model/compose/control_levels.h"
#include "model/compose/form.h"
#include "model/compose/grammar.h"

namespace tarrean {

/// What comes back in one beat.
struct Recollection {
  std::optional<int> chord;
  Parts parts;
  std::vector<Word> notes;  // of those parts, in order

  void leave_out(Part part);
};

/// The words of the piece so far, from which themes and drum patterns come back.
class PieceMemory {
 public:
  void begin_beat(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels, int chord);
  void add_note(const Word& word);

  /// A player had the melody in this beat, so there is none to bring back.
  void lose_melody() { bars_.back().back().has_melody = false; }

  /// Notes that were composed for other levels than those now asked for stay away.
  Recollection recall(const BarPlan& bar, const BeatPlace& place, const ControlLevels& levels) const;

 private:
  struct Beat {
    ControlLevels levels;
    int chord = 0;
    std::vector<Word> notes;
    bool has_melody = true;
  };

  std::vector<std::vector<Beat>> bars_;
};

}  // namespace tarrean
