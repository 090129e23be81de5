#include "model/chords/harmoniser.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "model/words/random.h"

namespace tarrean {
namespace {

using Bar = std::vector<int>;  // quarter notes

std::vector<MelodyNote> notes_of(const Bar& bar) {
  std::vector<MelodyNote> notes;
  for (const int pitch : bar) notes.push_back({double(notes.size()), 1, pitch});
  return notes;
}

std::string chords_under(const std::vector<Bar>& bars, bool minor) {
  Harmoniser harmoniser;
  std::string names;
  for (const Bar& bar : bars) {
    const std::vector<MelodyNote> notes = notes_of(bar);
    const ChordSpan span{.length = double(bar.size()), .minor = minor, .notes = notes};
    const TriadOdds odds = harmoniser.odds(span);
    names += chord_name(chord_of_triad(int(std::ranges::max_element(odds) - odds.begin()))) + ' ';
    harmoniser.hear(span);
  }
  return names;
}

TEST_CASE("a tune that outlines its chords gets them, in major and in minor") {
  CHECK(chords_under({{60, 64, 67, 64}, {65, 69, 72, 69}, {67, 71, 74, 71}, {72, 67, 64, 60}}, false) ==
        "C F G C ");
  CHECK(chords_under({{69, 72, 76}, {74, 77, 69}, {76, 68, 71}, {69, 72, 69}}, true) == "Am Dm E Am ");
}

TEST_CASE("the odds sum to 1 for any span, ignore notes not yet known, and change nothing") {
  Random random(1);
  Harmoniser harmoniser;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<MelodyNote> notes(random.below(40));
    for (MelodyNote& note : notes) note = {random.between(-4, 12), random.between(0, 8), random.below(128)};
    ChordSpan span{random.between(0.25, 12), random.chance(0.5), random.chance(0.5), random.uniform(), notes};
    const TriadOdds odds = harmoniser.odds(span);
    REQUIRE(std::accumulate(odds.begin(), odds.end(), 0.0) == doctest::Approx(1));
    std::erase_if(notes, [&](const MelodyNote& note) { return note.onset >= span.known * span.length; });
    span.notes = notes;
    REQUIRE(harmoniser.odds(span) == odds);
    harmoniser.hear(span);
  }
}

}  // namespace
}  // namespace tarrean
