#include <doctest/doctest.h>

#include <algorithm>

#include "base/platform/files.h"
#include "model/corpus/packed_corpus.h"
#include "model/host/load.h"
#include "model/passage/labels.h"
#include "model/quality/prediction.h"
#include "model/quality/take.h"

using namespace tarrean;

TEST_CASE(
    "a model of version 1 gives the odds that it gave, and plays only the parts and chords that it knew") {
  Passage passage;
  for (int bar = 0; bar < 8; ++bar) {
    passage.bars.push_back({passage.length(), {}, 100, std::vector(4, 1 + bar * 7 % 48)});
    for (int i = 0; i < 8; ++i)
      passage.notes.push_back(
          {96 * bar + 12 * i, 12 * (1 + i % 3), 48 + (bar * 5 + i * 7) % 30, Part(i % 4), i});
  }
  const auto style = load_style("tests/model/version_1/mine.safetensors");
  const std::vector<Conditions> labels(8, {0, 10, 5, 9, 2});
  constexpr double by_0_1_0 = 87.592;
  CHECK(network_bits_a_note(*style->weights, words_of(passage, labels)) ==
        doctest::Approx(by_0_1_0).epsilon(0.002));

  Composer composer(1);
  std::bitset<part_count> heard;
  for (int i = 0; i < 32 * 16; ++i) {
    const ComposedStep& step = composer.next_step(at_rest(style));
    CHECK(parse_chord(step.chord) < basic_chord_count);
    for (const ComposedNote& note : step.notes) heard.set(int(note.part));
  }
  CHECK(heard == 0b111);
}

TEST_CASE("a packed corpus of version 1 opens whole, and its style is given its music's form") {
  const Corpus corpus = decode_corpus(read_file("tests/model/version_1/mine.corpus", 1 << 20), "mine.corpus");
  CHECK(corpus.word_count(training) == 1980);
  CHECK(corpus.styles.at(0).name == "mine");
  CHECK(corpus.styles[0].tempo == 100);
  CHECK(corpus.styles[0].outlines.size() >= 8);
  CHECK(decode_corpus(encode_corpus(corpus), "again").styles == corpus.styles);
}

TEST_CASE("melody networks of version 2 sing in their scale, with the chords and bass that they had") {
  const Steering steering = at_rest(load_style("tests/model/version_1/song.safetensors"));
  const Take take = take_bars(steering, 1, 64);
  for (const Part part : {Part::lead, Part::bass, Part::chords})
    CHECK(std::ranges::count(take.notes, part, &GridNote::part) >= 48);
  CHECK(measure(take).in_scale >= 0.93);
}
