#include <doctest/doctest.h>

#include <set>

#include "model/corpus/quantise.h"
#include "model/corpus/swing.h"
#include "tests/support/one_drop.h"

using namespace tarrean;

namespace {

/// The pulses, within each stretch of `span`, on which that drum is struck.
std::set<int> places_of(const Score& score, int key, int span) {
  std::set<int> places;
  for (const GridNote& note : quantise(score).notes) {
    if (!note.pitched() && note.pitch == key) places.insert(note.onset % span);
  }
  return places;
}

}  // namespace

TEST_CASE("swung eighths and sixteenths keep their swing on the grid, however light or unsteady") {
  for (const int late : {12, 14, 15, 16}) {
    CAPTURE(late);
    Score score = one_drop(late, late / 24.0);
    CHECK(places_of(score, 42, pulses_a_quarter) == std::set{0, late});
    if (late % 2 == 1) continue;
    for (Score::Note& note : score.notes) note.onset /= 2;
    CHECK(places_of(score, 42, pulses_a_quarter / 2) == std::set{0, late / 2});
  }
}

TEST_CASE("neither dragging, a dotted rhythm nor playing without a beat is taken for swing") {
  Score dragged = one_drop(1, 0.5), free = dragged;
  for (Score::Note& note : dragged.notes) note.onset += 0.07;
  Random random(1);
  for (Score::Note& note : free.notes) note.onset = random.between(0, 64);
  for (const Score& score : {dragged, free, one_drop(1, 0.75)}) CHECK_FALSE(swing_of(score));
}

TEST_CASE("a band that stresses the third beat keeps its bar lines") {
  for (int seed = 0; seed < 8; ++seed)
    CHECK(places_of(one_drop(seed, 0.5), 36, 4 * pulses_a_quarter) == std::set{2 * pulses_a_quarter});
}

TEST_CASE("a band whose chords come ahead of the bar keeps the bar lines of its bass drum") {
  Score score{.parts = {{.program = 33}, {.drums = true}}, .bars_written = false};
  for (int bar = 0; bar < 8; ++bar) {
    score.bars.push_back({4.0 * bar, 4, {4, 4}});
    score.notes.push_back({4.0 * bar, 0.1, 36, 80, 1});
    score.notes.push_back({4.0 * bar + 3, 3, 36 + bar % 2 * 7, 80, 0});
    score.notes.push_back({4.0 * bar + 2, 1, 43 - bar % 2 * 7, 80, 0});
  }
  std::ranges::stable_sort(score.notes, {}, &Score::Note::onset);
  CHECK(places_of(score, 36, 4 * pulses_a_quarter) == std::set{0});
}

TEST_CASE("a band's hidden pickup is found where its accents and its harmony agree") {
  for (const int pickup : {1, 2, 3}) {
    CAPTURE(pickup);
    Score score{.parts = {{.program = 33}, {.drums = true}}, .bars_written = false};
    for (int bar = 0; bar < 9; ++bar) score.bars.push_back({4.0 * bar, 4, {4, 4}});
    for (int beat = 0; beat < 32; ++beat) {
      score.notes.push_back({double(pickup + beat), beat % 4 == 0 ? 1 : 0.5, 36 + beat / 4 % 2 * 7, 80, 0});
      score.notes.push_back({double(pickup + beat), 0.1, beat % 4 == 0 ? 36 : 42, 80, 1});
    }
    CHECK(places_of(score, 36, 4 * pulses_a_quarter) == std::set{0});
  }
}
