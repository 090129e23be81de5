#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "base/platform/scratch_folder.h"
#include "model/compose/theme.h"
#include "model/compose/touch.h"
#include "model/host/load.h"
#include "model/quality/take.h"
#include "model/words/chord.h"
#include "tests/model/steps.h"

using namespace tarrean;

namespace {

Steering on_stage(const std::string& style = "piano") {
  Steering steering = at_rest(load_style(style));
  steering.metre = Metre{4, 4};
  return steering;
}

std::bitset<128> keys_of(std::initializer_list<int> keys) {
  std::bitset<128> held;
  for (const int key : keys) held.set(key);
  return held;
}

/// Quarter notes, played a little unevenly.
std::shared_ptr<const Theme> played_theme(const std::vector<int>& pitches) {
  std::vector<ComposedNote> notes;
  Random random(1);
  for (const int pitch : pitches) {
    const Ticks onset = quarter_note * std::ssize(notes) + Ticks{random.below(80) - 40};
    notes.push_back({onset, Ticks{520}, Part::lead, std::uint8_t(pitch)});
  }
  return theme_from(notes, {4, 4});
}

std::vector<int> melody_of(const Take& take) {
  std::vector<int> pitches;
  for (const GridNote& note : take.notes) {
    if (note.part == Part::lead) pitches.push_back(note.pitch);
  }
  return pitches;
}

const std::vector<int> in_e_minor{64, 67, 71, 69, 67, 66, 64, 63, 64, 71, 72, 71, 69, 67, 66, 64};

}  // namespace

TEST_CASE("accents are notes of the chord, make a line, and have the melody to themselves") {
  const Steering steering = on_stage();
  Composer composer(1);
  AccentLine line;
  std::vector<int> pitches;
  for (int i = 0; i < 512; ++i) {
    const ComposedStep& step = composer.next_step(steering);
    if (i > 0) CHECK(std::ranges::count(step.notes, Part::lead, &ComposedNote::part) == 0);
    if (i % 2) continue;
    const auto note = line.answer(step.accent, step.start);
    REQUIRE(note);
    CHECK(tones_of(parse_chord(step.chord))[pitch_class(note->pitch)]);
    pitches.push_back(note->pitch);
    composer.hear(*note);
  }
  for (std::size_t i = 1; i < pitches.size(); ++i) {
    CHECK(pitches[i] != pitches[i - 1]);
    CHECK(std::abs(pitches[i] - pitches[i - 1]) <= 9);
  }
  CHECK(std::set(pitches.begin(), pitches.end()).size() >= 10);
}

TEST_CASE("the melody goes on from where an accent left it") {
  const auto after_accent = [](int octave) {
    double sum = 0;
    for (std::uint64_t seed = 0; seed < 32; ++seed) {
      Steering steering = on_stage();
      steering.key = Key{0, false};
      Composer composer(seed);
      take_pulses(composer, steering, 3 * pulses_a_quarter);
      composer.hear({{}, quarter_note, Part::lead, std::uint8_t(67 + 12 * octave)});
      sum += melody_of(take_pulses(composer, steering, 12 * pulses_a_quarter)).at(0);
    }
    return sum / 32;
  };
  CHECK(after_accent(1) > after_accent(0) + 4);
}

TEST_CASE("silence answers no accent") {
  Steering steering = on_stage();
  steering.playing = false;
  CHECK_FALSE(AccentLine().answer(Composer(1).next_step(steering).accent, {}));
}

TEST_CASE("a held chord is the harmony from the next step, on any root and in any key") {
  for (const bool fixed : {false, true}) {
    Steering steering = on_stage(fixed ? "band" : "piano");
    if (fixed) steering.key = Key{0, false};
    Composer composer(1);
    Random random(2);
    take_pulses(composer, steering, 5 * pulses_a_sixteenth);
    for (int i = 0; i < 48; ++i) {
      const int chord = 1 + i * 11 % 48;
      steering.held_keys.reset();
      for (int key = 50; key < 62; ++key) steering.held_keys[key] = tones_of(chord)[pitch_class(key)];
      for (int step = 0, steps = 2 + random.below(20); step < steps; ++step) {
        const ComposedStep& composed = composer.next_step(steering);
        REQUIRE(parse_chord(composed.chord) == chord);
        CHECK(composed.damped == (step == 0 ? ~tones_of(chord) : 0));
        if (step == 0) CHECK(std::ranges::count(composed.notes, Part::bass, &ComposedNote::part) > 0);
        for (const ComposedNote& note : composed.notes) {
          if (note.part == Part::bass || note.part == Part::chords)
            CHECK(tones_of(chord)[pitch_class(note.pitch)]);
        }
      }
    }
  }
}

TEST_CASE("a chord that is let go lasts to the bar line, and a fixed key then returns") {
  Steering steering = on_stage();
  steering.key = Key{0, false};
  steering.held_keys = keys_of({54, 58, 61, 65});
  Composer composer(1);
  CHECK(parse_chord(composer.next_step(steering).chord) == parse_chord("F#"));
  steering.held_keys.reset(54);
  for (int step = 1; step < 16; ++step) {
    CHECK(parse_chord(composer.next_step(steering).chord) == parse_chord("F#"));
    steering.held_keys.reset();
  }
  CHECK(composer.next_step(steering).bar->key == Key{0, false});
}

TEST_CASE("a played phrase opens the next bar at its own pitch, is accompanied in its key, and comes back") {
  Steering steering = on_stage();
  Composer composer(3);
  take_pulses(composer, steering, 8 * pulses_a_quarter);
  steering.theme = played_theme(in_e_minor);
  const Take statement = take_pulses(composer, steering, 16 * pulses_a_quarter);
  CHECK(melody_of(statement) == in_e_minor);
  CHECK(statement.notes.size() > 2 * in_e_minor.size());
  CHECK(measure(statement).clash < 0.06);
  CHECK(composer.next_step(steering).bar->key == Key{4, true});
  const std::vector<int> later = melody_of(take_pulses(composer, steering, 32 * pulses_a_quarter));
  CHECK(std::search(later.begin(), later.end(), in_e_minor.begin(), in_e_minor.end()) != later.end());
}

TEST_CASE("a short phrase is heard in its key") {
  const auto in_d = played_theme({66, 66, 67, 69, 69, 67, 66, 64, 62, 62, 64, 66, 66, 64, 64});
  CHECK(in_d->transposition == 2);
  CHECK_FALSE(in_d->passage.minor);
}

TEST_CASE("a theme is moved to a fixed key, unless it lies in it already") {
  Steering steering = on_stage();
  steering.theme = played_theme({67, 71, 74, 67});
  steering.key = Key{0, false};
  CHECK(melody_of(take_bars(steering, 1, 1)) == std::vector{67, 71, 74, 67});
  steering.key = Key{5, true};
  const std::vector<int> moved = melody_of(take_bars(steering, 1, 1));
  CHECK(pitch_class(moved.at(0)) == 5);
  CHECK(moved.at(1) - moved.at(0) == 3);
  CHECK_FALSE(played_theme({60, 62}));
}

TEST_CASE("starting again opens bar 1, and time runs on") {
  const Steering steering = on_stage("band");
  Composer composer(1);
  take_pulses(composer, steering, 23 * pulses_a_sixteenth);
  composer.start_again();
  for (int i = 0; i < 17; ++i) {
    const ComposedStep& step = composer.next_step(steering);
    require_well_formed(step, 23 + i);
    REQUIRE(step.bar.has_value() == (i % 16 == 0));
    if (step.bar) CHECK(step.bar->number == 1 + i / 16);
  }
}

TEST_CASE("a theme's accompaniment takes after that of its score") {
  const ScratchFolder folder;
  const auto onsets_under = [&](const std::string& left_hand) {
    folder.write("theme.abc",
                 "X:1\nM:4/4\nL:1/8\nK:C\nV:1\n|:c4e2g2|B4d4|a4c'4|g4e4:|\nV:2\n|:" + left_hand + ":|\n");
    Steering steering = on_stage();
    steering.theme = load_theme(folder / "theme.abc");
    std::set<std::pair<int, int>> onsets;
    for (int seed = 0; seed < 12; ++seed) {
      for (const GridNote& note : take_bars(steering, seed, 4).notes) {
        if (note.part != Part::lead && note.onset % pulses_a_quarter != 0) onsets.emplace(seed, note.onset);
      }
    }
    return onsets.size();
  };
  const std::size_t broken =
      onsets_under("C,G,E,G,C,G,E,G,|B,,G,D,G,B,,G,D,G,|C,A,F,A,C,A,F,A,|C,G,E,G,C,G,E,G,");
  const std::size_t blocks =
      onsets_under("[C,E,G,]4[C,E,G,]4|[B,,D,G,]4[B,,D,G,]4|[C,F,A,]4[C,F,A,]4|[C,E,G,]4[C,E,G,]4");
  CHECK(broken > 2 * blocks);
}
