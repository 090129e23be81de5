#include "model/compose/part_guide.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace tarrean {
namespace {

constexpr float against_guide = 0.1F;  // what is left of the odds of a pitch that is leaned against

/// A line is free within `room` semitones of its height. Beyond that its odds fall as a bell curve.
void lean_to_height(int height, int room, Distribution& pitches) {
  constexpr int deviation = 4, farthest = 4 * deviation;
  static const auto odds = [] {
    std::array<float, farthest + 1> bell{};
    for (int i = 0; i <= farthest; ++i) bell[i] = std::exp(float(-i * i) / (2 * deviation * deviation));
    return bell;
  }();
  for (int pitch = 0; pitch < largest_field; ++pitch)
    pitches[pitch] *= odds[std::clamp(std::abs(pitch - height) - room, 0, farthest)];
}

}  // namespace

void PartGuide::begin_beat(const Setting& setting, int chord, std::span<const Backing::Beat> backing) {
  const BeatPlace& place = setting.place;
  beat_length_ = place.shape.beat_length();
  beat_start_ = std::exchange(next_beat_, next_beat_ + place.length);
  chords_ = {chord};
  if (!backing.empty() && backing[place.index].chord == chord) {
    for (const Backing::Beat& beat : backing.subspan(place.index + 1)) chords_.push_back(beat.chord);
  }
  for (int part = 0; Line & line : lines_) {
    line.position = -1;
    line.in_bar &= place.index > 0;
    line.height = setting.conditions.outlines[part++].height;
  }
}

// The network chooses a pitch before its length, and so may take a long note that is given for a passing one.
void PartGuide::lean_to_chords(const Word& note, Distribution& pitches) const {
  const int from = note[Field::position], to = from + note.pulses();
  std::bitset<12> tones = 0xfff;
  for (int start = 0; const int chord : chords_) {
    const bool fills_beat =
        4 * (std::min(to, start + beat_length_) - std::max(from, start)) >= 3 * beat_length_;
    if (fills_beat && (tones & tones_of(chord)).any()) tones &= tones_of(chord);
    start += beat_length_;
  }
  for (int pitch = 0; !tones.all() && pitch < largest_field; ++pitch)
    pitches[pitch] *= tones[pitch_class(pitch)] ? 1 : against_guide;
}

void PartGuide::lean_to_figure(const Word& note, Kept kept, Distribution& pitches) const {
  const Line& line = lines_[note[Field::part]];
  const Pitches& from = line.position != note[Field::position] ? line.top : line.last;
  const bool unmoved = !line.in_bar || from.played == from.source;
  for (int pitch = 0; pitch < largest_field; ++pitch) {
    Kept by_it =
        line.in_bar ? kept_by(pitch - from.played, note[Field::pitch] - from.source) : Kept::intervals;
    if (unmoved && pitch == note[Field::pitch]) by_it = Kept::pitches;
    if (by_it < kept) pitches[pitch] *= against_guide;
  }
}

void PartGuide::lean(const Word& word, Kept kept, Distribution& pitches) const {
  if (kept >= Kept::contour) lean_to_figure(word, kept, pitches);
  const Line& line = lines_[word[Field::part]];
  if (line.height == 0 || kept == Kept::pitches) return;
  const bool is_melody = word.part() == Part::lead;
  if (kept != Kept::nothing && !is_melody) lean_to_chords(word, pitches);
  if (line.position == word[Field::position]) return;  // under the top of a chord
  // A melody's heights are the arch of its phrases. An accompaniment leaps within its bar.
  const bool is_free = is_melody && beat_start_ < melody_free_until_;
  if (!is_free && (kept < Kept::intervals || !line.in_bar))
    lean_to_height(line.height, is_melody ? 4 : 8, pitches);
  if (kept == Kept::intervals) return;
  line.motifs.lean(beat_start_ + word[Field::position], pitches);
  if (!is_melody) return;
  if (const std::optional<int> pitch = line.motifs.circling_pitch())
    pitches[*pitch] *= against_guide * against_guide;
}

void PartGuide::hear(const Word& played, const Word& source) {
  if (played.part() == Part::drums) return;
  Line& line = lines_[played[Field::part]];
  line.last = {played[Field::pitch], source[Field::pitch]};
  line.motifs.hear(played[Field::pitch], beat_start_ + played[Field::position]);
  line.in_bar = true;
  if (std::exchange(line.position, played[Field::position]) != played[Field::position]) line.top = line.last;
}

}  // namespace tarrean
