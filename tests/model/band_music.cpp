#include <doctest/doctest.h>

#include <algorithm>

#include "model/corpus/analysis.h"
#include "model/passage/labels.h"
#include "model/quality/tell_apart.h"
#include "model/words/example.h"
#include "model/words/random.h"

using namespace tarrean;

namespace {

constexpr int flute = 73, bass = 32, vibraphone = 11, strings = 48;

/// Sixteen bars: a seeded tune over a two-bar riff, chords, and with `band` a pad and drums whose hi-hat
/// drags.
Score combo(std::uint64_t seed, bool band) {
  Random random(seed);
  Score score{.parts = {{.program = flute}, {.program = bass}, {.program = vibraphone}},
              .bars_written = false};
  if (band) score.parts.insert(score.parts.end(), {{.program = strings}, {.drums = true}});
  for (int eighth = 0; eighth < 128; ++eighth) {
    const double onset = eighth / 2.0;
    const auto played = [&](double late) { return onset + late + random.between(0, 0.03); };
    if (eighth % 8 == 0) score.bars.push_back({onset, 4, {4, 4}});
    score.notes.push_back({onset, 0.5, random.pick(std::array{72, 74, 76, 79, 81}), 80, 0});
    score.notes.push_back({onset, 0.5, eighth % 16 < 8 ? 36 : 43, 80, 1});
    for (const int pitch : {60, 64, 67}) {
      if (eighth % 2 == 0) score.notes.push_back({onset, 0.5, pitch, 80, 2});
      if (band && eighth % 8 == 0) score.notes.push_back({onset, 4, pitch - 12, 80, 3});
    }
    if (band) score.notes.push_back({played(eighth % 2 * 0.05), 0.1, eighth % 2 ? 42 : 36, 80, 4});
  }
  std::ranges::stable_sort(score.notes, {}, &Score::Note::onset);
  return score;
}

}  // namespace

TEST_CASE("each part takes the instrument that played it") {
  for (const bool band : {false, true}) {
    const Analysis analysis = analyse(combo(1, band));
    CHECK(analysis.programs[int(Part::lead)] == flute);
    CHECK(analysis.programs[int(Part::bass)] == bass);
    CHECK(analysis.programs[int(Part::chords)] == vibraphone);
    CHECK(analysis.programs[int(Part::pad)] == (band ? std::optional(strings) : std::nullopt));
  }
}

TEST_CASE("a drummer's timing is measured against the bass drum") {
  const std::optional<DrumFeel> feel = analyse(combo(1, true)).feel;
  REQUIRE(feel);
  CHECK(feel->late[0] == 0);
  CHECK(std::abs(feel->late[4 * DrumFeel::kind_of(42) + 2] - 24) <= 4);
}

TEST_CASE("a riff is labelled as a repeat, and its next note is cued whether or not the form names its bar") {
  const Passage passage = passages_of(combo(2, true)).at(0);
  std::vector<Conditions> labels = label_bars(passage, 0);
  CHECK(labels[9].bars_back % 2 == 0);
  CHECK(labels[9].likeness[int(Part::bass)] == Likeness::exact);
  CHECK(labels[9].likeness[int(Part::lead)] < Likeness::exact);
  for (const bool told : {true, false}) {
    if (!told) std::ranges::transform(labels, labels.begin(), without_form);
    Repeats repeats;
    int bar = -1;
    for (const auto& [word, setting] : words_of(passage, labels)) {
      bar += word.type() == beat_word && setting.place.index == 0;
      if (bar >= 6 && word.type() == note_word && word.part() == Part::bass) {
        const Repeats::Cue cue = repeats.at(word, setting.conditions);
        REQUIRE(cue.note);
        CHECK((*cue.note)[Field::pitch] == word[Field::pitch]);
      }
      repeats.add(word, setting);
    }
  }
}

TEST_CASE("traits count what they name, and the forest tells apart only what differs") {
  const auto traits_of = [](std::uint64_t seed, bool band) {
    return traits_of_excerpts(passages_of(combo(seed, band)).at(0));
  };
  const Traits traits = traits_of(1, false).at(0);
  const auto trait = [&](std::string_view name) {
    return traits[std::ranges::find(trait_names, name) - trait_names.begin()];
  };
  CHECK(trait("onsets a beat") == 2);
  CHECK(trait("notes an onset") == 3.5);
  CHECK(trait("bass off the beat") == 0.5);
  CHECK(trait("rhythm as last bar") == 1);
  CHECK(trait("in scale") == 1);
  PieceTraits some, same, others;
  for (int seed = 0; seed < 40; ++seed) {
    some.push_back(traits_of(seed, false));
    same.push_back(traits_of(100 + seed, false));
    others.push_back(traits_of(200 + seed, true));
  }
  CHECK(told_apart(some, same) < 0.7);
  CHECK(told_apart(some, others) > 0.99);
}
