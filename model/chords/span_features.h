#pragma once

#include "model/chords/chord_span.h"

namespace tarrean {

/// What a chord network is told of a span. Four sets of twelve pitch classes: how much of the first half each
/// fills, how much of the second, the one that sounds first and the one that sounds last. Then the mode, the
/// place in the bar, the length, the share that is known and the number of notes.
inline constexpr int span_feature_count = 4 * 12 + 5;
using SpanFeatures = std::array<float, span_feature_count>;

SpanFeatures features_of(const ChordSpan& span);

}  // namespace tarrean
