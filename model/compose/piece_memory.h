#pragma once

#include <vector>

#include "model/compose/form.h"
#include "model/compose/grammar.h"
#include "model/compose/levels.h"

namespace tarrean {

/// What comes back in one beat.
struct Recollection {
  std::optional<int> chord;
  Parts parts;
  std::vector<Word> notes;  // of those parts, in order
};

/// The words of the piece so far, from which themes and drum patterns come back.
class PieceMemory {
 public:
  void begin_beat(const BarPlan& bar, const BeatPlace& place, const Levels& levels, int chord);
  void add_note(const Word& word);

  /// Notes that were composed for other levels than those now asked for stay away.
  Recollection recall(const BarPlan& bar, const BeatPlace& place, const Levels& levels) const;

 private:
  struct Beat {
    Levels levels;
    int chord = 0;
    std::vector<Word> notes;
  };

  std::vector<std::vector<Beat>> bars_;
};

}  // namespace tarrean
