#include "model/measure/song_metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/measure/structure.h"

namespace tarrean {
namespace {

constexpr double slip = 1e-6;  // quarter notes: times are sums of fractions

using Scale = std::array<int, 7>;
constexpr Scale major_scale{0, 2, 4, 5, 7, 9, 11};

double entropy_bits(std::span<const double> counts) {
  const double total = std::reduce(counts.begin(), counts.end());
  double bits = 0;
  for (const double count : counts) {
    if (count > 0) bits -= count / total * std::log2(count / total);
  }
  return bits;
}

double share_in_major(const std::array<double, 12>& classes, int tonic) {
  double inside = 0;
  for (const int degree : major_scale) inside += classes[(tonic + degree) % 12];
  return inside / std::reduce(classes.begin(), classes.end());
}

/// As MusPy counts: a note also touches the beat on which it ends.
double empty_beat_rate(const Score& score) {
  std::int64_t touched = 0, reached = 0;  // the beats before `reached` are counted
  for (const Score::Note& note : score.notes) {
    const auto first = std::max(reached, std::int64_t(note.onset + slip));
    reached = std::max(reached, std::int64_t(note.onset + note.duration + slip) + 1);
    touched += std::max<std::int64_t>(0, reached - first);
  }
  return 1 - double(touched) / double(reached);
}

struct OnsetPattern {
  std::int64_t slots = 0;            // sixty-fourth notes
  std::vector<std::int64_t> onsets;  // rising
};

/// Whole bars after any pickup, joined for as long as they last `quarters` at most.
std::vector<OnsetPattern> onset_patterns(const Score& score, double quarters) {
  std::span bars(score.bars);
  if (bars.size() > 1 && bars[0].length < bars[1].length - slip) bars = bars.subspan(1);
  std::vector<OnsetPattern> patterns;
  double start = 0;
  auto note = score.notes.begin();
  for (const Score::Bar& bar : bars) {
    if (patterns.empty() || bar.onset + bar.length - start > quarters + slip) {
      patterns.emplace_back();
      start = bar.onset;
    }
    auto& [slots, onsets] = patterns.back();
    slots = std::max<std::int64_t>(1, std::llround(16 * (bar.onset + bar.length - start)));
    for (; note != score.notes.end() && note->onset < bar.onset + bar.length - slip; ++note) {
      const auto slot = std::int64_t(16 * (note->onset - start + slip));
      if (note->onset >= start - slip && (onsets.empty() || onsets.back() < slot)) onsets.push_back(slot);
    }
    if (note == score.notes.end()) break;
  }
  return patterns;
}

double groove_similarity(const Score& score) {
  std::vector<OnsetPattern> patterns = onset_patterns(score, 4);
  if (patterns.size() < 2) patterns = onset_patterns(score, 0);
  double differing = 0, compared = 0;
  for (std::size_t i = 1; i < patterns.size(); ++i) {
    const std::int64_t slots = std::min(patterns[i - 1].slots, patterns[i].slots);
    std::vector<std::int64_t> in_one;
    std::ranges::set_symmetric_difference(patterns[i - 1].onsets, patterns[i].onsets,
                                          std::back_inserter(in_one));
    differing += double(std::ranges::lower_bound(in_one, slots) - in_one.begin());
    compared += double(slots);
  }
  return 1 - differing / std::max(compared, 1.0);
}

}  // namespace

std::optional<Metrics> metrics_of(const Score& score) {
  std::array<double, 128> pitches{};
  std::array<double, 12> classes{};
  int lowest = 127, highest = 0;
  for (const Score::Note& note : score.notes) {
    if (score.parts[note.part].drums) continue;
    ++pitches[note.pitch];
    ++classes[note.pitch % 12];
    lowest = std::min(lowest, note.pitch);
    highest = std::max(highest, note.pitch);
  }
  if (lowest > highest) return std::nullopt;
  // Each natural minor scale has the notes of a major one.
  double best_scale = 0;
  for (int tonic = 0; tonic < 12; ++tonic) best_scale = std::max(best_scale, share_in_major(classes, tonic));
  const auto [si_short, si_mid, si_long] = structure_indicators(score);
  return Metrics{double(highest - lowest),
                 share_in_major(classes, 0),
                 entropy_bits(pitches),
                 entropy_bits(classes),
                 best_scale,
                 empty_beat_rate(score),
                 groove_similarity(score),
                 si_short,
                 si_mid,
                 si_long};
}

std::array<Estimate, metric_count> mean_metrics(std::span<const Metrics> songs) {
  std::array<Estimate, metric_count> means;
  for (std::size_t metric = 0; metric < metric_count; ++metric) {
    std::vector<double> values;
    for (const Metrics& song : songs) values.push_back(song[metric]);
    means[metric] = mean_of(values);
  }
  return means;
}

}  // namespace tarrean
