#pragma once

#include "model/compose/motif_memory.h"
#include "model/words/setting.h"

namespace tarrean {

/// Leans the network's odds for a pitch to the octave that the outline gives its part, and to what the part
/// has played before: the figure that it keeps, or else its own motifs. Nothing is forbidden, so the harmony
/// still wins.
class PartGuide {
 public:
  void begin_beat(const BeatPlace& place, const Conditions& conditions, bool of_band);

  /// The parts of a band that the outline has in this bar, and that have let half of it pass.
  std::bitset<part_count> overdue(const BeatPlace& place) const;

  /// `word` has its position and part, or is the note of an earlier figure of which so much is `kept`.
  void lean(const Word& word, Kept kept, Distribution& pitches) const;

  /// `source` is the note of the earlier figure, or else `played` itself.
  void hear(const Word& played, const Word& source);

 private:
  struct Pitches {
    int played = 0, source = 0;
  };
  struct Line {
    int height = 0;       // that the outline gives it
    Pitches top, last;    // of its latest onset
    int position = -1;    // of that onset, if it is in this beat
    bool in_bar = false;  // whether that onset is in this bar
    MotifMemory motifs;
  };

  bool of_band_ = false;
  std::int64_t beat_start_ = 0, next_beat_ = 0;  // in pulses
  std::array<Line, part_count> lines_;
};

}  // namespace tarrean
