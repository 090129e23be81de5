#include "model/measure/self_similarity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tarrean {
namespace {

using Chroma = std::array<float, 12>;
constexpr int smoothed_frames = 4;

/// From quarter notes to seconds.
class TempoMap {
 public:
  explicit TempoMap(const Score& score) {
    const double first =
        score.tempos.empty() ? SelfSimilarity::unmarked_tempo : score.tempos[0].quarters_a_minute;
    marks_.push_back({0, 0, 60 / first});
    for (const Score::Tempo& tempo : score.tempos)
      marks_.push_back({tempo.onset, seconds(tempo.onset), 60 / tempo.quarters_a_minute});
  }

  double seconds(double quarters) const {
    const Mark& mark =
        *(std::ranges::upper_bound(marks_.begin() + 1, marks_.end(), quarters, {}, &Mark::onset) - 1);
    return mark.seconds + (quarters - mark.onset) * mark.seconds_a_quarter;
  }

 private:
  struct Mark {
    double onset, seconds, seconds_a_quarter;
  };
  std::vector<Mark> marks_;
};

/// How long each pitch class sounds in each second, scaled to a length of 1.
std::vector<Chroma> chromagram(const Score& score) {
  const TempoMap tempo(score);
  const auto time_of = [&](double quarters) {
    // To the millisecond, so that rounding does not spill a note into the next frame.
    const double seconds = std::round(1000 * tempo.seconds(quarters)) / 1000;
    return seconds >= 0 && seconds < SelfSimilarity::most_frames ? seconds : SelfSimilarity::most_frames;
  };
  std::vector<Chroma> frames;
  for (const Score::Note& note : score.notes) {
    const double from = time_of(note.onset), to = time_of(note.onset + note.duration);
    if (score.parts[note.part].drums || from >= to) continue;
    frames.resize(std::max(frames.size(), std::size_t(std::ceil(to))));
    for (int frame = int(from); frame < to; ++frame)
      frames[frame][note.pitch % 12] += float(std::min(to, frame + 1.0) - std::max<double>(from, frame));
  }
  for (Chroma& chroma : frames) {
    const float length = std::sqrt(std::inner_product(chroma.begin(), chroma.end(), chroma.begin(), 1e-12F));
    for (float& value : chroma) value /= length;
  }
  return frames;
}

/// The cosine of `a` with each transposition of `b`.
Chroma cosines(const Chroma& a, const Chroma& b) {
  std::array<float, 24> twice{};
  std::ranges::copy(b, std::ranges::copy(b, twice.begin()).out);
  Chroma sums{};
  for (int i = 0; i < 12; ++i) {
    for (int shift = 0; shift < 12; ++shift) sums[shift] += a[i] * twice[i + shift];
  }
  return sums;
}

/// Of frames i and i + lag: the mean cosine over the frames that follow or that lead up, whichever is higher,
/// in the best transposition. A single frame of melody is like any other once it may be transposed.
std::vector<float> likeness_at_lag(const std::vector<Chroma>& frames, int lag) {
  const int count = int(frames.size()) - lag;
  std::vector<Chroma> along(count);
  for (int i = 0; i < count; ++i) along[i] = cosines(frames[i], frames[i + lag]);
  std::vector<float> likeness(count);
  for (int first = 1 - smoothed_frames; first < count; ++first) {
    const int last = first + smoothed_frames - 1;
    Chroma sums{};
    for (int i = std::max(first, 0); i <= std::min(last, count - 1); ++i) {
      for (int shift = 0; shift < 12; ++shift) sums[shift] += along[i][shift];
    }
    const float mean = std::min(1.0F, std::ranges::max(sums) / smoothed_frames);
    if (first >= 0) likeness[first] = std::max(likeness[first], mean);
    if (last < count) likeness[last] = std::max(likeness[last], mean);
  }
  return likeness;
}

}  // namespace

SelfSimilarity::SelfSimilarity(const Score& score) {
  const std::vector<Chroma> frames = chromagram(score);
  const std::size_t count = frames.size();
  frames_ = int(count);
  if (count == 0) return;
  values_.assign(count * count, 1);
  for (std::size_t lag = 1; lag < count; ++lag) {
    for (std::size_t i = 0; const float value : likeness_at_lag(frames, int(lag))) {
      values_[i * count + i + lag] = values_[(i + lag) * count + i] = value;
      ++i;
    }
  }
  std::vector<float> ranked = values_;
  const auto quartile = ranked.begin() + std::ssize(ranked) * 3 / 4;
  std::ranges::nth_element(ranked, quartile);
  // The margin keeps values that tie with the threshold, but for rounding, on one side of it. Silence is like
  // nothing.
  const float threshold = std::max(*quartile - 1e-4F, 1e-4F);
  for (float& value : values_) value = value < threshold ? -2 : (value - threshold) / (1 - threshold);
  values_.resize(count * count + 3);
}

}  // namespace tarrean
