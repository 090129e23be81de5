#pragma once

#include <span>

#include "model/compose/motif_memory.h"
#include "model/passage/backing.h"

namespace tarrean {

/// Leans the network's odds for a pitch to the height that the outline gives its part, and to what the part
/// has played before: the figure that it keeps, or else its own motifs. Nothing is forbidden, so the harmony
/// still wins.
class PartGuide {
 public:
  /// `backing` is that of the whole bar, where there is one.
  void begin_beat(const Setting& setting, int chord, std::span<const Backing::Beat> backing);

  /// `word` has its position and part, or is the note of a given figure of which so much is `kept`.
  void lean(const Word& word, Kept kept, Distribution& pitches) const;

  /// `source` is the note of the given figure, or else `played` itself.
  void hear(const Word& played, const Word& source);

  /// A performer has played a note of the melody, which for a while may stay where that put it.
  void hear_accent() { melody_free_until_ = next_beat_ + 8 * pulses_a_quarter; }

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

  void lean_to_chords(const Word& note, Distribution& pitches) const;
  void lean_to_figure(const Word& note, Kept kept, Distribution& pitches) const;

  int beat_length_ = pulses_a_quarter;
  std::int64_t beat_start_ = 0, next_beat_ = 0, melody_free_until_ = 0;  // in pulses
  std::vector<int> chords_;  // of this beat and, where they are known, the rest of the bar
  std::array<Line, part_count> lines_;
};

}  // namespace tarrean
