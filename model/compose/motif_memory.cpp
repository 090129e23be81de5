#include "model/compose/motif_memory.h"

#include <algorithm>
#include <cmath>

namespace tarrean {
namespace {

constexpr int widest = 24;  // semitones

/// A second, a third and so on, whether major or minor. A tritone counts as a fourth.
int steps_of(int semitones) {
  return int(std::lround(std::clamp(semitones, -widest, widest) * 7 / 12.0 * 0.999));
}

}  // namespace

void MotifMemory::hear(int pitch, std::int64_t onset) {
  if (count_ > 0 && onset == onset_) return;
  moves_[count_++ % kept] = {steps_of(pitch - pitch_), int(std::min<std::int64_t>(onset - onset_, 1000)),
                             pitch};
  pitch_ = pitch;
  onset_ = onset;
}

MotifMemory::Matches MotifMemory::matches(std::int64_t onset) const {
  std::array<std::uint8_t, 2 * widest + 1> by_steps{};
  const int known = int(std::min<std::int64_t>(count_, kept));
  for (int ago = 0; ago < known; ++ago) {
    if (back(ago).wait != onset - onset_) continue;
    int length = 1;
    while (length < longest_match && ago + length < known && back(ago + length).is_like(back(length - 1)))
      ++length;
    std::uint8_t& best = by_steps[widest + back(ago).steps];
    best = std::max<int>(best, length);
  }
  Matches matches{};
  for (int pitch = std::max(0, pitch_ - widest + 1); pitch < std::min(largest_field, pitch_ + widest);
       ++pitch)
    matches[pitch] = by_steps[widest + steps_of(pitch - pitch_)];
  return matches;
}

void MotifMemory::lean(std::int64_t onset, Distribution& pitches) const {
  // Between the odds that best predict held-out piano music, and those for band music.
  constexpr std::array<float, longest_match + 1> odds{1, 1.15, 1.8, 3.6, 4.6, 7, 11};
  const Matches lengths = matches(onset);
  // Not the pitch just played: a network that hears itself dwell on a note goes on doing it.
  for (int pitch = 0; pitch < largest_field; ++pitch)
    pitches[pitch] *= pitch == pitch_ ? 1 : odds[lengths[pitch]];
}

std::optional<int> MotifMemory::circling_pitch() const {
  for (int cell = 2; cell <= 8 && 2 * cell + 2 <= count_; ++cell) {
    int same = 0;
    while (same < cell + 2 && back(same).pitch == back(same + cell).pitch) ++same;
    if (same == cell + 2) return back(cell - 1).pitch;
  }
  return std::nullopt;
}

}  // namespace tarrean
