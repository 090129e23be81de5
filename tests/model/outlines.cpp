#include "model/corpus/outlines.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "model/passage/labels.h"
#include "model/passage/part_outlines.h"
#include "model/words/random.h"

using namespace tarrean;

namespace {

/// 24 bars. A song has a tune over one figure and moving chords; otherwise two lines wander over one chord.
Passage piece(std::uint64_t seed, bool song, int introduction = 0) {
  Random random(seed);
  Passage passage;
  for (int bar = 0; bar < 24 + introduction; ++bar) {
    const int start = passage.length(), root = song ? std::array{0, 5, 7, 0}[bar % 4] : 0;
    for (int onset = 0; onset < 96; onset += 12) {
      if (bar >= introduction && (song ? onset % 48 == 0 : onset == 0 || random.chance(0.2)))
        passage.notes.push_back({start + onset, 12, 72 + random.below(5)});
      if (song ? onset % 24 == 12 : random.chance(0.5))
        passage.notes.push_back({start + onset, 12, 48 + (song ? root : random.below(12)), Part::bass});
    }
    passage.bars.push_back({start, {}, 100, std::vector(4, make_chord(root, Quality::major))});
  }
  return passage;
}

StyleInfo style_of(std::vector<Passage> pieces, std::optional<double> clearest_share = {}) {
  Selection selection;
  selection.share = 1;
  selection.passages[training] = std::move(pieces);
  StyleInfo style;
  style.outlines = learn_outlines(style, std::span(&selection, 1), clearest_share);
  return style;
}

bool has_moving_chords(const Outline& outline) {
  return !outline.backing.beats.empty() && outline.backing.beats[4].chord != tonic_chord(false);
}

}  // namespace

TEST_CASE("of many pieces, those with a tune over steady figures and moving chords give the outlines") {
  std::vector<Passage> pieces;
  for (int seed = 0; seed < 60; ++seed) pieces.push_back(piece(seed, seed % 3 != 0));
  const StyleInfo style = style_of(pieces);
  CHECK(style.outlines.size() == 40);
  CHECK(std::ranges::count_if(style.outlines, has_moving_chords) >= 36);
  CHECK(style_of(pieces, 1).outlines.size() == 60);
  CHECK(style_of({pieces[0], pieces[1], pieces[0]}).outlines.size() == 2);
  pieces.resize(12);
  CHECK(style_of(pieces).outlines.size() == 12);
}

TEST_CASE("an outline leaves out most of a long introduction") {
  const Outline outline = style_of({piece(1, true, 20)}).outlines.at(0);
  CHECK(outline.bars.size() == 28);
  CHECK((outline.bars[4].parts & 1) == 1);
}

TEST_CASE("a backing holds no pitch and no melody, and no rhythm of voices that move with the melody") {
  Passage passage = piece(1, true);
  const Backing backing = backing_of(passage, {});
  REQUIRE(backing.rhythms.size() == 1);
  CHECK(backing.rhythms[0] ==
        std::vector{make_note_word({.onset = 12, .length = 12, .part = Part::bass}, 0)});
  for (GridNote& note : passage.notes) note.onset -= note.onset % 48;
  passage.tidy();
  CHECK(backing_of(passage, {}).rhythms.empty());
  CHECK(style_of({passage}).outlines.at(0).backing == Backing());
}

TEST_CASE("outlines are stored whole, and a damaged backing is refused or stays within its tables") {
  std::vector<Passage> pieces{piece(1, true), piece(2, false)};
  for (Passage& passage : pieces) passage.notes.push_back({passage.length() - 1, 1, 36, Part::drums});
  const StyleInfo style = style_of(pieces);
  const std::string text = encode_styles({style});
  CHECK(decode_styles(text).at(0).outlines.at(1).backing == style.outlines[1].backing);
  Random random(1);
  const std::size_t first = text.find("backing");
  for (int i = 0; i < 500; ++i) {
    std::string damaged = text;
    damaged[first + random.below(int(text.size() - first))] = char(' ' + random.below(95));
    std::vector<StyleInfo> styles;
    try {
      styles = decode_styles(damaged);
    } catch (const std::exception&) {
      continue;
    }
    for (const Outline& outline : styles.at(0).outlines) {
      const Backing& backing = outline.backing;
      REQUIRE((backing.beats.empty() || backing.beats.size() == 4 * outline.bars.size()));
      REQUIRE(std::ranges::all_of(backing.beats,
                                  [&](auto beat) { return beat.rhythm <= backing.rhythms.size(); }));
    }
  }
}

TEST_CASE("a part's outline gives its height, and how much of the earlier figure it keeps") {
  Passage passage;
  const std::vector<std::vector<int>> bars{
      {48, 55, 52, 55}, {50, 57, 53, 57}, {48, 60, 55, 64}, {60, 57, 59, 55}};
  for (const std::vector<int>& pitches : bars) {
    for (int i = 0; i < 4; ++i)
      passage.notes.push_back({passage.length() + 24 * i, 24, pitches[i], Part::bass});
    passage.bars.push_back({passage.length(), {}, 100, std::vector(4, 1)});
  }
  for (int i = 0; i < 8; ++i) passage.notes.push_back({passage.length() + 12 * i, 12, 50 + i, Part::bass});
  passage.bars.push_back({passage.length(), {}, 100, std::vector(4, 1)});
  std::vector<Conditions> labels = label_bars(passage, 0);
  for (Conditions& label : labels) label.bars_back = &label - labels.data();
  outline_parts(passage, labels);
  const auto bass = [&](int bar) { return labels[bar].outlines[int(Part::bass)]; };
  CHECK(bass(0) == PartOutline{52});
  CHECK(bass(1).kept == Kept::intervals);
  CHECK(bass(2).kept == Kept::contour);
  CHECK(bass(3) == PartOutline{58, Kept::rhythm});
  CHECK(bass(4).kept == Kept::nothing);
  CHECK(labels[4].outlines[int(Part::lead)] == PartOutline{});
}
