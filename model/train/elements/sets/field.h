#pragma once

#include "model/pulse/oscillators.h"
#include "model/train/elements/sets/pianists.h"

namespace tarrean {

/// The paper's "non online", "online" and "initial online".
enum class Hebbian { off, on, seeded };

inline constexpr int excerpt_frames = int(excerpt_seconds * Oscillators::frame_rate);

/// An excerpt as the oscillators ring to it, frame by frame.
struct RungExcerpt {
  std::vector<bool> struck;
  std::vector<Oscillators::Row> field;  // the real parts
  std::vector<float> mean_field;
};

/// Every onset counts alike, since MazurkaBL has no strengths.
RungExcerpt rung_excerpt(const PlayedOnsets& excerpt, bool detuned, Hebbian hebbian);

}  // namespace tarrean
