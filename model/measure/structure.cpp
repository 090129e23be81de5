#include "model/measure/structure.h"

#include <algorithm>
#include <cstring>

namespace tarrean {
namespace {

constexpr float unreachable = -1e9F;

using FourFloats [[gnu::vector_size(16)]] = float;

FourFloats four_at(const float* place) {
  FourFloats four;
  std::memcpy(&four, place, sizeof four);
  return four;
}

FourFloats larger(FourFloats a, FourFloats b) { return a > b ? a : b; }

/// Finds the best family of paths that each cross the segment's columns by steps of (1, 1), (1, 2) and (2,
/// 1), and share no row. So a repeat may be up to twice as slow or as fast.
class PathFamily {
 public:
  PathFamily(const SelfSimilarity& similarity, int first, int length)
      : frames_(similarity.frames()), length_(length), stride_(length + 4) {
    // Every cell is written before it is read, so the space is kept from one segment to the next.
    thread_local std::vector<float> space;
    space.resize(std::max(space.size(), std::size_t(frames_ + 2) * (stride_ + 1)));
    cells_ = space.data();
    outside_ = cells_ + std::size_t(frames_ + 2) * stride_;
    std::fill_n(cells_, 2 * stride_, unreachable);
    outside_[0] = 0;
    for (int n = 0; n < frames_; ++n) {
      const float* alike = similarity.row(n) + first;
      const float *above = row(n - 1), *two_above = row(n - 2);
      float* here = row(n);
      for (int m = 1; m < length; m += 4) {
        const FourFloats best =
            larger(larger(four_at(above + m - 1), four_at(above + m - 2)), four_at(two_above + m - 1));
        const FourFloats sum = best + four_at(alike + m);
        std::memcpy(here + m, &sum, sizeof sum);
      }
      here[-1] = unreachable;
      here[0] = outside_[n] + alike[0];
      outside_[n + 1] = std::max(outside_[n], here[length - 1]);
    }
  }

  double fitness() const {
    int cells = 0, covered = 0;
    for (int n = frames_ - 1; n >= 0; --n) {
      if (outside_[n + 1] == outside_[n]) continue;
      const int last = n;
      for (int m = length_ - 1; m > 0; ++cells) {
        const float straight = row(n - 1)[m - 1], fast = row(n - 1)[m - 2], slow = row(n - 2)[m - 1];
        const bool bends = straight < std::max(fast, slow);
        m -= 1 + (bends && fast >= slow);
        n -= 1 + (bends && fast < slow);
      }
      ++cells;
      covered += last - n + 1;
    }
    // The segment's likeness to itself counts for nothing.
    const double score = (outside_[frames_] - float(length_)) / double(std::max(cells, 1));
    const double coverage = double(covered - length_) / frames_;
    return score > 0 && coverage > 0 ? 2 * score * coverage / (score + coverage) : 0;
  }

 private:
  /// The best score of a family whose last path has reached each column of this row. Rows −2 and −1, and
  /// column −1, are unreachable.
  float* row(int n) const { return cells_ + std::size_t(n + 2) * stride_ + 1; }

  int frames_, length_, stride_;
  float* cells_;
  float* outside_;  // [n]: the best score of whole paths in the rows before n
};

/// Tries every segment shorter than 32 frames, and longer ones in steps of a sixteenth of their length. From
/// the best it then moves each end for as long as that helps.
double peak_fitness(const SelfSimilarity& similarity, int shortest, int longest) {
  const int frames = similarity.frames();
  longest = std::min(longest, 2 * frames / 3 + 1);  // a repeat at twice the speed must still fit beside it
  struct {
    double fitness = 0;
    int first = 0, length = 0;
  } best;
  const auto improves = [&](int first, int length) {
    if (first < 0 || first + length > frames || length < shortest || length > longest) return false;
    const double fitness = segment_fitness(similarity, first, length);
    if (fitness <= best.fitness) return false;
    best = {fitness, first, length};
    return true;
  };
  for (int length = shortest, step = 1; length <= longest; length += step) {
    step = std::max(1, length / 16);
    for (int first = 0; first + length <= frames; first += step) improves(first, length);
  }
  for (bool moved = best.length > 0; moved;) {
    moved = false;
    for (const int by : {-1, 1}) {
      moved |= improves(best.first + by, best.length - by);
      moved |= improves(best.first, best.length + by);
    }
  }
  return best.fitness;
}

}  // namespace

double segment_fitness(const SelfSimilarity& similarity, int first, int length) {
  return PathFamily(similarity, first, length).fitness();
}

std::array<double, 3> structure_indicators(const Score& score) {
  const SelfSimilarity similarity(score);
  return {peak_fitness(similarity, 3, 8), peak_fitness(similarity, 8, 15),
          peak_fitness(similarity, 15, similarity.frames())};
}

}  // namespace tarrean
