#include "model/chords/span_features.h"

#include <algorithm>
#include <cmath>

namespace tarrean {

SpanFeatures features_of(const ChordSpan& span) {
  SpanFeatures features{};
  const double length = std::max(span.length, 0.125), half = length / 2;
  const MelodyNote *first = nullptr, *last = nullptr;
  int count = 0;
  for (const MelodyNote& note : span.notes) {
    const double end = note.onset + note.duration;
    if (end <= 0 || note.onset >= span.known * length) continue;
    for (int part = 0; part < 2; ++part) {
      const double heard = std::min(end, (part + 1) * half) - std::max(note.onset, part * half);
      float& share = features[12 * part + pitch_class(note.pitch)];
      share = std::min(2.0F, share + float(2 * std::max(0.0, heard) / half));
    }
    if (!first || note.onset < first->onset || note.onset == 0) first = &note;
    if (!last || note.onset > last->onset) last = &note;
    ++count;
  }
  if (first) features[24 + pitch_class(first->pitch)] = 1;
  if (last) features[36 + pitch_class(last->pitch)] = 1;
  std::ranges::copy(std::array{span.minor ? 1.0F : -1.0F, float(span.starts_bar), float(std::log(length / 2)),
                               float(1 - span.known), float(std::log1p(count) - 1)},
                    features.begin() + 48);
  return features;
}

}  // namespace tarrean
