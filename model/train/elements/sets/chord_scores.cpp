#include "model/train/elements/sets/chord_scores.h"

#include <algorithm>

#include "model/chords/harmoniser.h"
#include "model/pulse/event_match.h"

namespace tarrean {

ChordScores score_chords(const std::vector<HarmonisedTune>& tunes, std::span<const int> guessed) {
  std::array<EventMatch, triad_count> of_triad{};
  ChordScores scores;
  auto next = guessed.begin();
  for (const HarmonisedTune& tune : tunes) {
    for (const HarmonisedTune::Span& span : tune.spans) {
      const int guess = *next++;
      if (span.triad == HarmonisedTune::no_triad) continue;
      ++scores.spans;
      ++of_triad[guess].found;
      ++of_triad[span.triad].truth;
      of_triad[guess].pairs += guess == span.triad;
    }
  }
  const auto occurring =
      double(std::ranges::count_if(of_triad, [](const EventMatch& match) { return match.truth > 0; }));
  for (const EventMatch& match : of_triad) {
    scores.accuracy += match.pairs / scores.spans;
    scores.precision += match.precision() / occurring;
    scores.recall += match.recall() / occurring;
    scores.f1 += match.f_measure() / occurring;
  }
  return scores;
}

std::vector<int> shipped_chords(const std::vector<HarmonisedTune>& tunes, int window) {
  std::vector<int> triads;
  Harmoniser harmoniser;
  for (const HarmonisedTune& tune : tunes) {
    for (std::size_t i = 0; i < tune.spans.size(); ++i) {
      if (i % window == 0) harmoniser = {};
      const TriadOdds odds = harmoniser.odds(tune.span(i));
      triads.push_back(int(std::ranges::max_element(odds) - odds.begin()));
      harmoniser.hear(tune.span(i));
    }
  }
  return triads;
}

}  // namespace tarrean
