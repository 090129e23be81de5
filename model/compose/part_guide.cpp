#include "model/compose/part_guide.h"

#include <cstdlib>
#include <utility>

#include "model/words/chord.h"

namespace tarrean {
namespace {

/// Gives each pitch's odds to its octave that is nearest `height`, so that the harmony is as it was.
void fold_to(int height, Distribution& pitches) {
  for (int pitch = 0; pitch < largest_field; ++pitch) {
    const int near = height - 6 + pitch_class(pitch - height + 6);
    if (near != pitch) pitches[near] += std::exchange(pitches[pitch], 1e-6F * pitches[pitch]);
  }
}

}  // namespace

void PartGuide::begin_beat(const BeatPlace& place, const Conditions& conditions, bool of_band) {
  of_band_ = of_band;
  beat_start_ = std::exchange(next_beat_, next_beat_ + place.length);
  for (int part = 0; Line & line : lines_) {
    line.position = -1;
    line.in_bar &= place.index > 0;
    line.height = conditions.outlines[part++].height;
  }
}

// A bar that a part sat out would be repeated as silence.
std::bitset<part_count> PartGuide::overdue(const BeatPlace& place) const {
  std::bitset<part_count> parts;
  for (int part = 0; of_band_ && place.index > place.remaining && part < part_count; ++part)
    parts[part] = lines_[part].height > 0 && !lines_[part].in_bar;
  return parts;
}

void PartGuide::lean(const Word& word, Kept kept, Distribution& pitches) const {
  const Line& line = lines_[word[Field::part]];
  const bool on_top = line.position != word[Field::position];
  if (line.height > 0 && on_top && kept < Kept::intervals)
    line.motifs.lean(beat_start_ + word[Field::position], pitches);
  const Pitches& from = on_top ? line.top : line.last;
  const bool unmoved = !line.in_bar || from.played == from.source;
  for (int pitch = 0; kept >= Kept::contour && pitch < largest_field; ++pitch) {
    Kept by_it =
        line.in_bar ? kept_by(pitch - from.played, word[Field::pitch] - from.source) : Kept::intervals;
    if (unmoved && pitch == word[Field::pitch]) by_it = Kept::pitches;
    if (by_it < kept) pitches[pitch] *= 0.1F;
  }
  // A band's parts drift together, so one that has strayed goes back at a bar line. A pianist's lines lose
  // more by the leap than they gain.
  if (of_band_ && line.height > 0 && !line.in_bar && kept < Kept::pitches &&
      std::abs(line.top.played - line.height) > 7)
    fold_to(line.height, pitches);
}

void PartGuide::hear(const Word& played, const Word& source) {
  Line& line = lines_[played[Field::part]];
  line.last = {played[Field::pitch], source[Field::pitch]};
  line.motifs.hear(played[Field::pitch], beat_start_ + played[Field::position]);
  line.in_bar = true;
  if (std::exchange(line.position, played[Field::position]) != played[Field::position]) line.top = line.last;
}

}  // namespace tarrean
