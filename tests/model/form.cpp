#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/toml_entry.h"
#include "model/compose/motif_memory.h"
#include "model/compose/outline_choice.h"
#include "model/host/load.h"
#include "model/passage/harmony.h"
#include "model/quality/take.h"
#include "tests/model/steps.h"

using namespace tarrean;

namespace {

constexpr int steps_a_bar = 16, kick = 36, crash = 49;

Steering playing(const char* style, double energy = 0.5) {
  Steering steering = at_rest(load_style(style));
  steering.metre = Metre{4, 4};
  steering.energy = energy;
  return steering;
}

bool strikes(const ComposedStep& step, int key) {
  return std::ranges::any_of(step.notes,
                             [&](auto& note) { return note.part == Part::drums && note.pitch == key; });
}

std::vector<GridNote> part_in_bars(const Take& take, Part part, int first, int last) {
  std::vector<GridNote> notes;
  for (const GridNote& note : notes_between(take.notes, take.bars[first].onset, take.bars[last].onset)) {
    if (note.part == part) notes.push_back({note.onset - take.bars[first].onset, 1, note.pitch});
  }
  return notes;
}

}  // namespace

TEST_CASE("a learned form repeats the bars that its outline repeats, and rests the parts that it rests") {
  Style style = *load_style("band");
  Conditions bar{.energy = 16, .mood = 5, .pitch_register = 6, .tension = 2, .parts = 0b1011};
  Outline outline{{4, 4}};
  for (int i = 0; i < 32; ++i) {
    bar.bars_back = i >= 4 ? 4 : 0;
    bar.likeness[int(Part::bass)] = i >= 4 ? Likeness::exact : Likeness::none;
    outline.bars.push_back(bar);
  }
  style.info.outlines = {outline};
  style.info.energy = {14, 18};
  style.usual_energy = 16;
  const Take take = take_bars(at_rest(std::make_shared<const Style>(style)), 1, 32);
  CHECK(part_in_bars(take, Part::bass, 0, 4).size() >= 4);
  CHECK(part_in_bars(take, Part::bass, 0, 4) == part_in_bars(take, Part::bass, 24, 28));
  CHECK(part_in_bars(take, Part::lead, 0, 4) != part_in_bars(take, Part::lead, 24, 28));
  CHECK(std::ranges::count(take.notes, Part::chords, &GridNote::part) == 0);
}

TEST_CASE("a part keeps the figure that its outline names, in the register that it gives") {
  Style style = *load_style("band");
  Outline outline{{4, 4},
                  std::vector<Conditions>(
                      32, {.energy = 16, .mood = 5, .pitch_register = 9, .tension = 2, .parts = 0b011})};
  for (std::size_t i = 0; i < outline.bars.size(); ++i) {
    outline.bars[i].likeness = {Likeness::none, Likeness::rhythm};
    outline.bars[i].bars_back = i > 0;
    outline.bars[i].outlines = {{{std::uint8_t(i < 12 ? 64 : 88)}, {48, Kept::contour}}};
  }
  style.info.outlines = {outline};
  style.info.energy = {16, 16};
  style.info.pitch_register = {9, 9};
  Steering steering = at_rest(std::make_shared<const Style>(style));
  steering.key = Key{0};
  const Take take = take_bars(steering, 1, 24);
  const std::vector<GridNote> first = part_in_bars(take, Part::bass, 0, 1);
  REQUIRE(first.size() >= 2);
  int moved = 0;
  for (int bar = 1; bar < 23; ++bar) {
    const std::vector<GridNote> later = part_in_bars(take, Part::bass, bar, bar + 1);
    CHECK(std::ranges::equal(first, later, {}, &GridNote::onset, &GridNote::onset));
    moved += later != first;
  }
  CHECK(moved >= 8);
  CHECK(mean_pitch(part_in_bars(take, Part::lead, 13, 23)) >
        mean_pitch(part_in_bars(take, Part::lead, 1, 11)) + 6);
}

TEST_CASE("a piece has its outline's chords and groove under a new melody, until a control asks for others") {
  const std::vector<int> chords{parse_chord("C"), parse_chord("Am"), parse_chord("F"), parse_chord("G7")};
  const std::vector<int> groove{0, 18, 36, 60, 72};
  Passage teacher;
  for (int bar = 0; bar < 32; ++bar) {
    for (const int onset : groove) teacher.notes.push_back({teacher.length() + onset, 6, 36, Part::bass});
    teacher.bars.push_back({teacher.length(), {}, 120, std::vector(4, chords[bar % 4])});
  }
  Style style = *load_style("band");
  const Conditions bar{.energy = 15, .mood = 5, .pitch_register = 6, .tension = 2, .parts = 0b1011};
  style.info.outlines = {{{4, 4}, std::vector(32, bar), backing_of(teacher, {})}};
  style.info.energy = {10, 20};
  style.usual_energy = 15;
  style.info = decode_styles(encode_styles({style.info})).at(0);
  Steering steering = at_rest(std::make_shared<const Style>(style));
  steering.key = Key{0};
  Composer composer(1);
  const auto grooves_for_a_bar = [&] {
    const Take take = take_pulses(composer, steering, 4 * pulses_a_quarter);
    std::vector<int> onsets;
    for (const GridNote& note : take.notes) {
      if (note.part == Part::bass) onsets.push_back(note.onset);
    }
    return onsets == groove;
  };
  for (int i = 0; i < 4 * steps_a_bar; ++i)
    REQUIRE(parse_chord(composer.next_step(steering).chord) == chords[i / steps_a_bar]);
  CHECK(grooves_for_a_bar());
  steering.energy = 1;
  const bool first_kept = grooves_for_a_bar(), second_kept = grooves_for_a_bar();
  CHECK(!(first_kept && second_kept));  // the network may go on with it by itself for a while
  steering.energy = 0.5;
  CHECK(grooves_for_a_bar());
  CHECK(part_in_bars(take_bars(steering, 1, 9), Part::lead, 0, 8) !=
        part_in_bars(take_bars(steering, 2, 9), Part::lead, 0, 8));
}

TEST_CASE("the one outline that is nearest to steady controls does not play every time") {
  const auto outline = [](int energy, const char* chord) {
    const Conditions bar{.energy = energy, .mood = 5, .pitch_register = 6, .tension = 2, .parts = 0b1011};
    const Backing::Beat beat{std::uint8_t(parse_chord(chord))};
    return Outline{{4, 4}, std::vector(16, bar), {std::vector(64, beat)}};
  };
  Style style = *load_style("band");
  style.info.outlines.assign(32, outline(19, "F"));
  style.info.outlines[0] = outline(15, "G");
  style.info.energy = {10, 20};
  style.usual_energy = 15;
  Steering steering = at_rest(std::make_shared<const Style>(style));
  steering.key = Key{0};
  int others = 0;
  for (int seed = 0; seed < 12; ++seed) others += Composer(seed).next_step(steering).chord == "F";
  CHECK(others >= 9);
}

TEST_CASE("an outline does not come back until an eighth of the others have played") {
  BarPlan first{load_style("band"), {4, 4}};
  const ControlLevels levels{.energy = 15, .mood = 5, .pitch_register = 6, .tension = 2};
  OutlineChoice choice;
  Random random(1);
  std::set<const Outline*> drawn;
  const std::size_t count = first.style->info.outlines.size() / 8;
  for (std::size_t i = 0; i < count; ++i) drawn.insert(&choice.draw(first, levels, true, random));
  CHECK(drawn.size() == count);
}

TEST_CASE("a melody that circles is noticed in its third round") {
  MotifMemory motifs;
  for (int onset = 0; const int pitch : {60, 64, 68, 69, 64, 68, 69, 64}) motifs.hear(pitch, onset += 12);
  CHECK(!motifs.circling_pitch());
  motifs.hear(68, 108);
  CHECK(motifs.circling_pitch() == 69);
}

TEST_CASE("tension is heard in every piece of ambient, also in those that drew a pentatonic scale") {
  Steering steering = playing("ambient");
  steering.tension = 1;
  for (int seed = 0; seed < 12; ++seed) CHECK(measure(take_bars(steering, seed, 8)).clash > 0.01);
}

TEST_CASE("a line's own motif is found again on another degree") {
  MotifMemory motifs;
  for (int onset = 0; const int pitch : {60, 62, 64, 60, 69, 71, 72}) motifs.hear(pitch, onset += 12);
  const MotifMemory::Matches matches = motifs.matches(96);
  CHECK(matches[69] == 3);
  CHECK(matches[74] == 2);
  CHECK(matches[79] == 0);
  CHECK(motifs.matches(108)[69] == 0);
}

TEST_CASE("in every style, a mode's own note is heard") {
  for (const char* style : {"piano", "band", "song", "ambient", "dance"}) {
    for (const auto& entry : {std::pair{"dorian", 9}, {"phrygian", 1}, {"lydian", 6}, {"mixolydian", 10}}) {
      Steering steering = playing(style, 0.55);
      steering.key = Key{0};
      steering.scale = parse_scale(entry.first);
      const ClassWeights weights = class_weights(take_bars(steering, 3, 32).notes);
      INFO((std::string(style) + " in " + entry.first));
      CHECK(weights[entry.second] > 0.02 * std::reduce(weights.begin(), weights.end()));
    }
  }
}

TEST_CASE("a scale holds for every note, chord and accent from the next bar line, around its own tonic") {
  for (const char* style : {"piano", "band", "song", "ambient", "dance"}) {
    for (const Scale scale :
         {parse_scale("Dorian"), parse_scale("pentatonic"), scale_of_degrees(std::array{0, 2, 3, 7, 8})}) {
      CAPTURE(std::string(style));
      Steering steering = playing(style, 0.7);
      steering.key = Key{2};
      Composer composer(1);
      for (int i = 0; i < steps_a_bar + 3; ++i) composer.next_step(steering);
      steering.scale = scale;
      for (int i = 3; i < steps_a_bar; ++i) composer.next_step(steering);
      const std::bitset<12> allowed = transposed_classes(scale.degrees, 2);
      std::bitset<12> heard;
      std::array<int, 12> roots{};
      for (int i = 0; i < 24 * steps_a_bar; ++i) {
        const ComposedStep& step = composer.next_step(steering);
        for (const ComposedNote& note : step.notes)
          heard[pitch_class(note.pitch)] = heard[pitch_class(note.pitch)] || note.part != Part::drums;
        for (const auto& choice : step.accent.choices)
          heard[pitch_class(choice.pitch)] = heard[pitch_class(choice.pitch)] || choice.odds > 0;
        heard |= tones_of(parse_chord(step.chord));
        ++roots[root_of(parse_chord(step.chord))];
      }
      CHECK((heard & ~allowed).none());
      CHECK(heard.count() + 1 >= allowed.count());
      CHECK(roots[2] >= 4 * steps_a_bar);
    }
  }
  CHECK_THROWS_WITH(parse_scale("dorain"), doctest::Contains("did you mean \"dorian\""));
  CHECK_THROWS_AS(scale_of_degrees(std::array{2, 4, 7}), UserError);
}

TEST_CASE("under a strict beat, dance has a kick on every beat of a whole track, and nothing is late") {
  Steering steering = playing("dance", 0.3);
  steering.strict = true;
  Composer composer(1);
  for (int i = 0; i < 140 * steps_a_bar; ++i) {
    const ComposedStep& step = composer.next_step(steering);
    require_well_formed(step, i);
    REQUIRE(strikes(step, kick) == (i % 4 == 0));
    for (const ComposedNote& note : step.notes) REQUIRE(note.onset == step.start);
  }
}

TEST_CASE("energy adds and removes an arrangement's layers within a bar") {
  for (const char* style : {"dance", "ambient"}) {
    Steering steering = playing(style, 0);
    Composer composer(2);
    const auto notes_in_bar = [&](double energy) {
      steering.energy = energy;
      return take_pulses(composer, steering, 4 * pulses_a_quarter).notes.size();
    };
    take_pulses(composer, steering, 5 * pulses_a_quarter);
    const std::size_t low = notes_in_bar(0), high = notes_in_bar(1), again = notes_in_bar(0);
    CHECK(high >= std::max(low, again) + 12);
  }
}

TEST_CASE("a sprint that is announced lands on a drop, after a build") {
  for (const int sprint_bar : {11, 29, 42, 77}) {
    CAPTURE(sprint_bar);
    Steering steering = playing("dance");
    Composer composer(sprint_bar);
    bool riser = false;
    for (int i = 0; i < sprint_bar * steps_a_bar; ++i) {
      steering.quarters_to_effort = 4.0 * sprint_bar - i / 4.0;
      if (strikes(composer.next_step(steering), 29)) riser = i == (sprint_bar - 4) * steps_a_bar;
    }
    steering.quarters_to_effort.reset();
    CHECK(riser);
    CHECK(strikes(composer.next_step(steering), crash));
  }
}

TEST_CASE("the tracks of an hour of dance differ in key and hook") {
  const Steering steering = playing("dance", 0.6);
  Composer composer(3);
  std::map<int, std::vector<int>> hooks;
  std::set<int> tonics;
  for (int i = 0, piece = 0; i < 60 * 128 * 4; ++i) {
    const ComposedStep& step = composer.next_step(steering);
    if (step.bar) piece = step.bar->piece, tonics.insert(step.bar->key.tonic);
    for (const ComposedNote& note : step.notes) {
      if (note.part == Part::lead && hooks[piece].size() < 16) hooks[piece].push_back(note.pitch);
    }
  }
  std::set<std::vector<int>> different;
  for (const auto& [piece, hook] : hooks) different.insert(hook);
  CHECK((hooks.size() >= 13 && hooks.size() <= 19));
  CHECK(different.size() == hooks.size());
  CHECK(tonics.size() >= 3);
}

TEST_CASE("the pedal never carries one chord into the next, and phrases breathe unless the beat is strict") {
  for (const bool strict : {false, true}) {
    Steering steering = playing("piano");
    steering.strict = strict;
    Composer composer(4);
    std::string chord;
    bool down = false;
    int pedalled = 0, late = 0;
    for (int i = 0; i < 64 * steps_a_bar; ++i) {
      const ComposedStep& step = composer.next_step(steering);
      if (down && tones_of(parse_chord(step.chord)) != tones_of(parse_chord(chord)) && !step.bar)
        CHECK(step.pedal.lifts);
      if (down && step.bar) CHECK(step.pedal.lifts);
      down = step.pedal.presses || (down && !step.pedal.lifts);
      chord = step.chord;
      pedalled += down;
      for (const ComposedNote& note : step.notes) late += note.onset.count % 20 != 0;
    }
    CHECK(pedalled > 20 * steps_a_bar);
    CHECK((late > 0) == !strict);
  }
}

TEST_CASE("a mistake in an arrangement is refused with its line") {
  const std::string good =
      "scales = ['major', 'minor']\nchords = ['', 'm']\ntextures = ['0']\nsections = [{ name = 'a' }]\nforms "
      "= [['a']]\n"
      "layers = [{ part = 'lead', note = 60 }]\n";
  const auto read = [&](const std::string& loop) {
    return read_arrangement(Entry::parse(good + "loops = [" + loop + "]", "r.toml"));
  };
  CHECK(read("{ back = '01', chords = 'n-', lead = 'nr' }").written_parts() == 1);
  for (const char* loop : {"{ back = '02', chords = 'n-' }", "{ back = '0', chords = '-' }",
                           "{ back = '0', chords = 'n', lead = 'nn' }", "{ back = '0', chords = 'x' }"})
    CHECK_THROWS_WITH_AS(read(loop), doctest::Contains("r.toml:7"), UserError);
}
