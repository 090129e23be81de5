#include "model/train/elements/sets/chord_hmm.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/chords/span_features.h"

namespace tarrean {
namespace {

/// A span that is full of notes weighs as four observations.
std::array<double, 12> observations(const ChordSpan& span) {
  const SpanFeatures features = features_of(span);
  std::array<double, 12> counts{};
  for (int pitch = 0; pitch < 12; ++pitch) counts[pitch] = features[pitch] + features[12 + pitch];
  return counts;
}

void to_shares(std::span<double> counts, double unseen) {
  const double total = std::accumulate(counts.begin(), counts.end(), unseen * double(counts.size()));
  for (double& count : counts) count = (count + unseen) / total;
}

int likeliest_triad(std::span<const double> odds) {
  return int(std::ranges::max_element(odds) - odds.begin());
}

}  // namespace

ChordHmm::ChordHmm(const std::vector<HarmonisedTune>& tunes) {
  for (const HarmonisedTune& tune : tunes) {
    Mode& mode = modes_[tune.minor];
    for (std::size_t i = 0; i < tune.spans.size(); ++i) {
      const int triad = tune.spans[i].triad;
      if (triad == HarmonisedTune::no_triad) continue;
      ++mode.prior[triad];
      if (i > 0 && tune.spans[i - 1].triad != HarmonisedTune::no_triad)
        ++mode.next[tune.spans[i - 1].triad][triad];
      std::ranges::transform(mode.sounds[triad], observations(tune.span(i)), mode.sounds[triad].begin(),
                             std::plus());
    }
  }
  for (Mode& mode : modes_) {
    to_shares(mode.prior, 0.1);
    for (auto& row : mode.next) to_shares(row, 0.1);
    for (auto& row : mode.sounds) to_shares(row, 1);
  }
}

std::vector<int> ChordHmm::predict(const std::vector<HarmonisedTune>& tunes, int window) const {
  std::vector<int> triads;
  for (const HarmonisedTune& tune : tunes) {
    const Mode& mode = modes_[tune.minor];
    Triads expected{};
    for (std::size_t i = 0; i < tune.spans.size(); ++i) {
      Triads belief = i % window == 0 ? mode.prior : expected;
      const auto heard = observations(tune.span(i));
      for (int triad = 0; triad < triad_count; ++triad) {
        for (int pitch = 0; pitch < 12; ++pitch)
          belief[triad] *= std::pow(mode.sounds[triad][pitch], heard[pitch]);
      }
      to_shares(belief, 0);
      triads.push_back(likeliest_triad(belief));
      expected = {};
      for (int from = 0; from < triad_count; ++from) {
        for (int to = 0; to < triad_count; ++to) expected[to] += belief[from] * mode.next[from][to];
      }
    }
  }
  return triads;
}

std::vector<int> ChordHmm::commonest(const std::vector<HarmonisedTune>& tunes) const {
  std::vector<int> triads;
  for (const HarmonisedTune& tune : tunes)
    triads.insert(triads.end(), tune.spans.size(), likeliest_triad(modes_[tune.minor].prior));
  return triads;
}

}  // namespace tarrean
