// The data, the models and the scoring behind `tarrean reproduce elements`, on made-up music.

#include "base/platform/scratch_folder.h"
#include "base/user_error.h"
#include "model/pulse/event_match.h"
#include "model/pulse/onset_plan.h"
#include "model/score/read_scores.h"
#include "model/train/elements/chord_lesson.h"
#include "model/train/elements/frame_lesson.h"
#include "model/train/elements/pulse_lesson.h"
#include "model/train/elements/sets/chord_hmm.h"
#include "model/train/elements/sets/chord_scores.h"
#include "model/train/elements/sets/lead_sheet.h"
#include "model/train/elements/sets/predictors.h"
#include "model/train/elements/sets/time_warp.h"
#include "model/train/training_loop.h"
#include "tests/elements/checks.h"

namespace tarrean {
namespace {

/// Each bar is a broken chord of C, F, G or A minor.
BySplit<HarmonisedTune> broken_chords() {
  BySplit<HarmonisedTune> splits;
  Random random(1);
  for (auto& tunes : splits) {
    for (HarmonisedTune& tune : tunes = std::vector<HarmonisedTune>(8)) {
      for (HarmonisedTune::Span& span : tune.spans = std::vector<HarmonisedTune::Span>(18)) {
        span.triad = random.pick(std::array{0, 0, 0, 5, 7, 21});
        for (const int above : {0, span.triad < 12 ? 4 : 3, 7, 12})
          span.notes.push_back({double(span.notes.size()), 1, 48 + span.triad + above});
      }
    }
  }
  return splits;
}

TEST_CASE("every chord model learns broken chords, and the baseline does not") {
  const BySplit<HarmonisedTune> tunes = broken_chords();
  const ChordHmm hmm(tunes[training]);
  CHECK(score_chords(tunes[test], hmm.predict(tunes[test], 4)).accuracy > 0.95);
  const ChordScores baseline = score_chords(tunes[test], hmm.commonest(tunes[test]));
  CHECK(baseline.accuracy == doctest::Approx(0.5).epsilon(0.1));
  CHECK(baseline.recall == doctest::Approx(0.25));
  for (const ChordLesson::Variant variant :
       {ChordLesson::Variant{Recurrence::plain}, {Recurrence::lstm, true, true}}) {
    ChordLesson lesson(tunes, variant, 1);
    const Tensors weights = run_training(lesson, {.steps = 80, .quiet = true}).weights;
    CHECK(score_chords(tunes[test], lesson.predict(weights, 12)).f1 > 0.95);
  }
}

TEST_CASE("the paper's network learns a metronome from the mean field, also 60 ms ahead") {
  PlayedOnsets metronome;
  for (double time = 0.2; time < excerpt_seconds; time += 0.5) metronome.onsets.push_back(time);
  const RungExcerpt rung = rung_excerpt(metronome, true, Hebbian::off);
  const BySplit<RungExcerpt> excerpts{{{rung}, {rung}, {rung}}};
  FrameLesson lesson(excerpts, true, 1);
  const auto activations =
      lesson.activations(run_training(lesson, {.steps = 40, .quiet = true}).weights, test);
  for (const auto output : {FrameLesson::next_frame, FrameLesson::ahead}) {
    CHECK(
        match_events(predicted_onsets(activations[output][0], output, 0.1), metronome.onsets, onset_tolerance)
            .f_measure() > 0.8);
  }
}

Rhythm jig_with_pickup() {
  std::string tune = "X:1\nM:6/8\nL:1/8\nK:C\nG|";
  for (int bar = 0; bar < 40; ++bar) tune += "c2e [ce]dB|";
  return rhythm_of(parse_scores(tune, "jig.abc").at(0));
}

TEST_CASE("a warped score keeps its notes on its beats, at a pace that one could tap") {
  const Rhythm jig = jig_with_pickup();
  CHECK(jig.notes[0].place == doctest::Approx(5.0 / 3));
  CHECK(jig.notes[1].place == 2);
  Random random(1);
  double beats = 0, struck = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const PlayedOnsets played = warped(jig, 60, random);
    REQUIRE(std::ranges::is_sorted(played.onsets));
    REQUIRE(std::ranges::is_sorted(played.beats));
    const double period = played.beats.back() / double(played.beats.size() - 1);
    REQUIRE((period > 0.2 && period < 1.6));
    beats += double(played.beats.size());
    struck += match_events(played.onsets, played.beats, 0.06).pairs;
  }
  CHECK(struck / beats > 0.7);
}

TEST_CASE("the pulse network's loss falls, and its file plays") {
  const BySplit<Rhythm> rhythms{{{jig_with_pickup()}, {jig_with_pickup()}, {}}};
  PulseLesson lesson(rhythms, rhythms, true, 1);
  Parameters parameters = to_parameters(lesson.outline.first_weights), state;
  std::vector<double> losses;
  for (int step = 1; step <= 4; ++step) {
    Parameters learning, gradients;
    for (const auto& [name, value] : parameters) learning[name] = value.detach().requires_grad_();
    const BatchLoss loss = lesson.loss(learning, 1, 0);
    loss.nats.backward();
    losses.push_back(loss.nats.item<double>() / loss.count);
    for (const auto& [name, value] : learning) gradients[name] = value.grad();
    lesson.outline.optimiser.update(parameters, gradients, state, step, 1, 1);
  }
  CHECK(losses.back() < losses.front() - 0.2);
  const PulseNetwork network(
      decode_tensor_file(lesson.encode(to_tensors(parameters)), "pulse", PulseNetwork::file_format, 1)
          .tensors);
  Random random(1);
  CHECK(std::ranges::is_sorted(foreseen_by_tracker(network, tapped(40, random)).onsets));
}

TEST_CASE("a Weimar solo becomes bars, beats and triads, and a damaged table is named") {
  const ScratchFolder folder;
  const auto melody = folder.write("melody.csv", "onset,duration,pitch\n0.1,0.2,50\n1.25,0.5,64\n");
  const auto beats =
      folder.write("beats.csv", "onset,beat,chord\n0.5,2,NC\n1,1,Bb-7\n1.5,2,Eb7alt\n2,1,Abj7\n");
  const Score score = read_weimar_solo(melody, beats);
  REQUIRE(score.notes.size() == 1);
  CHECK(score.notes[0].onset == 0.5);
  CHECK(score.notes[0].duration == 1);
  CHECK(score.bars.at(0).length == 2);
  CHECK(parse_chord(score.chords.at(0).name) == no_chord);
  CHECK(parse_chord(score.chords.at(1).name) == make_chord(10, Quality::minor));
  CHECK(parse_chord(score.chords.at(2).name) == make_chord(3, Quality::major));
  CHECK_THROWS_WITH_AS(read_weimar_solo(melody, folder.write("cut.csv", "onset,beat,chord\n1\n")),
                       doctest::Contains("cut.csv"), UserError);
  CHECK_THROWS_WITH_AS(read_asap(folder.path()), doctest::Contains("asap-chopin: no such folder"), UserError);
}

}  // namespace
}  // namespace tarrean
