#include <doctest/doctest.h>

#include <algorithm>

#include "model/compose/style.h"
#include "model/host/load.h"
#include "model/quality/take.h"
#include "model/train/style_training.h"
#include "tests/support/one_drop.h"

using namespace tarrean;

TEST_CASE("band that is adapted to a few pieces plays their groove from its first bar") {
  std::vector<Piece> pieces;
  for (int seed = 0; seed < 8; ++seed) pieces.push_back({analyse(one_drop(seed, 0.585))});
  pieces.back().split = validation;
  ModelFile model = read_model(find_style("band"));
  const Corpus corpus = build_corpus(plain_recipe({"reggae"}, "reggae", model.style("band").slot), pieces);
  model.styles = corpus.styles;
  const TrainingPlan plan{.steps = 40, .pace = 0.3, .adapts = true, .lanes = 4, .threads = 2, .quiet = true};
  model.weights = train_style(model, corpus, plan).weights;
  const auto style = std::make_shared<const Style>(PlayableModel(model, "reggae").style("reggae"));

  constexpr int takes = 12, bars = 4;
  std::vector<GridNote> notes;
  for (int seed = 0; seed < takes; ++seed)
    std::ranges::copy(take_bars(at_rest(style), seed, bars).notes, std::back_inserter(notes));
  // Of the notes of a kind, the share that lie on these pulses of each span.
  const auto share_at = [&](auto is_of_kind, int span, std::vector<int> pulses) {
    const auto placed = [&](const GridNote& note) {
      return is_of_kind(note) && std::ranges::count(pulses, note.onset % span);
    };
    return double(std::ranges::count_if(notes, placed)) / double(std::ranges::count_if(notes, is_of_kind));
  };
  const auto is_kick = [](const GridNote& note) { return !note.pitched() && note.pitch == 36; };
  const auto is_off_beat = [](const GridNote& note) { return note.onset % pulses_a_quarter != 0; };
  CHECK(std::ranges::count_if(notes, is_kick) > 0.7 * takes * bars);
  CHECK(share_at(is_kick, 96, {48}) > 0.85);
  CHECK(share_at([](auto& note) { return note.part == Part::chords; }, 96, {24, 72}) > 0.75);
  CHECK(share_at([](auto& note) { return note.part == Part::bass; }, 96, {24, 38, 48}) > 0.75);
  CHECK(share_at(is_off_beat, 24, {14}) > 0.9);
}
