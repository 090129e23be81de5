#pragma once

#include <vector>

#include "model/score/score.h"

namespace tarrean {

/// How alike each second of a piece is to each other second, by its pitch classes and in any transposition.
/// The most alike quarter of the pairs lie from 0 to 1, and the rest are −2.
class SelfSimilarity {
 public:
  static constexpr int most_frames = 600;  // the search for repeats grows faster than the square of this
  static constexpr double unmarked_tempo =
      60;  // so a score without a tempo has a frame for each quarter note

  explicit SelfSimilarity(const Score& score);

  int frames() const { return frames_; }
  /// Three values past the end of any row may be read.
  const float* row(int frame) const { return &values_[std::size_t(frame) * frames_]; }

 private:
  int frames_ = 0;
  std::vector<float> values_;
};

}  // namespace tarrean
