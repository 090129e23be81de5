#include <doctest/doctest.h>

#include <cmath>

#include "model/measure/song_metrics.h"
#include "model/measure/structure.h"
#include "model/score/read_scores.h"
#include "model/words/random.h"

using namespace tarrean;
using doctest::Approx;

namespace {

enum Metric { PR, PSR, PE, PH, SC, EBR, GS, SI_short, SI_mid, SI_long };

Metrics metrics_of_abc(const std::string& metre, const std::string& music) {
  return metrics_of(parse_scores("X:1\nM:" + metre + "\nL:1/4\nK:C\n" + music + "\n", "tune.abc")[0]).value();
}

/// A seeded phrase of two notes a second, once for each transposition.
Score repeated_phrase(std::uint64_t seed, int seconds, const std::vector<int>& transpositions) {
  Score score{.parts = {{}}};
  for (const int semitones : transpositions) {
    Random random(seed);
    for (int i = 0; i < 2 * seconds; ++i)
      score.notes.push_back({0.5 * double(score.notes.size()), 0.5, 60 + semitones + random.below(12)});
  }
  score.bars = {{0, 0.5 * double(score.notes.size())}};
  return score;
}

}  // namespace

TEST_CASE("the pitch metrics of a tune are those worked out by hand") {
  const Metrics metrics = metrics_of_abc("4/4", "D ^F d d | ^c A A A |");
  CHECK(metrics[PR] == 12);
  CHECK(metrics[PSR] == 0.75);
  CHECK(metrics[SC] == 1);
  CHECK(metrics[PE] == Approx(3 * 3 / 8.0 + 2 * 2 / 8.0 + 3 / 8.0 * std::log2(8 / 3.0)));
  CHECK(metrics[PH] == Approx(2 * 3 / 8.0 + 6 / 8.0 * std::log2(8 / 3.0)));
}

TEST_CASE("empty beats and groove are those worked out by hand") {
  CHECK(metrics_of_abc("4/4", "C z3 | z2 C2 |")[EBR] == Approx(4 / 9.0));
  CHECK(metrics_of_abc("4/4", "C C C C | C4 |")[GS] == Approx(1 - 3 / 64.0));
  CHECK(metrics_of_abc("2/4", "C C | C2 | D D | D2 | E E |")[GS] == 1);
  CHECK(metrics_of_abc("3/4", "G | C2 C | D2 D | E2 E |")[GS] == 1);
  CHECK(metrics_of_abc("4/4", "C")[GS] == 1);
}

TEST_CASE("drums have no pitch, and alone give no metrics") {
  Score score = repeated_phrase(1, 4, {0});
  const double range = metrics_of(score).value()[PR];
  score.parts.push_back({.drums = true});
  score.notes.push_back({3.5, 0.5, 35, 0, 1});
  CHECK(metrics_of(score).value()[PR] == range);
  score.parts[0].drums = true;
  CHECK_FALSE(metrics_of(score));
}

TEST_CASE("a phrase that comes n times, in any keys, has a fitness of 1 - 1/n at its own length") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CHECK(segment_fitness(SelfSimilarity(repeated_phrase(seed, 6, {0, 0, 0, 0})), 0, 6) ==
          Approx(0.75).epsilon(0.01));
    CHECK(structure_indicators(repeated_phrase(seed, 6, {0, 0, 0, 0}))[0] == Approx(0.75).epsilon(0.01));
    CHECK(structure_indicators(repeated_phrase(seed, 12, {0, 5, 2}))[1] == Approx(2 / 3.0).epsilon(0.01));
    const auto [of_short, of_mid, of_long] = structure_indicators(repeated_phrase(seed, 71, {0, 7}));
    CHECK(of_long == Approx(0.5).epsilon(0.01));
    CHECK(of_short < 0.4);
    CHECK(structure_indicators(repeated_phrase(seed, 142, {0}))[2] < 0.25);  // chance likeness alone
  }
}

TEST_CASE("structure goes by seconds, and by the first ten minutes alone") {
  Score score = repeated_phrase(1, 20, {0, 0});
  CHECK(structure_indicators(score)[2] == Approx(0.5).epsilon(0.01));
  score.tempos = {{0, 120}};
  CHECK(structure_indicators(score)[1] == Approx(0.5).epsilon(0.01));
  CHECK(structure_indicators(score)[2] == 0);
  score.tempos = {{0, 1e-3}};
  CHECK(SelfSimilarity(score).frames() == SelfSimilarity::most_frames);
}

TEST_CASE("a mean's interval is Student's") {
  const Estimate few = mean_of(std::vector<double>{1, 2, 3}),
                 more = mean_of(std::vector<double>{0, 0, 0, 2, 2, 2});
  CHECK(few.value == 2);
  CHECK(few.margin == Approx(4.303 / std::sqrt(3)));
  CHECK(more.margin == Approx(2.571 * std::sqrt(0.2)).epsilon(0.002));
}
