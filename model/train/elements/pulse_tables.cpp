#include <fmt/core.h>

#include <functional>

#include "base/platform/parallel.h"
#include "model/measure/text_table.h"
#include "model/pulse/event_match.h"
#include "model/pulse/onset_plan.h"
#include "model/train/backend.h"
#include "model/train/elements/frame_lesson.h"
#include "model/train/elements/sets/predictors.h"
#include "model/train/elements/tables.h"
#include "model/train/training_loop.h"

namespace tarrean {
namespace {

/// Of each set. The paper has 50 in all.
constexpr std::array<int, split_count> excerpt_counts{50, 10, 25};
constexpr int tracker_excerpts = 200;
constexpr double beat_tolerance = 0.07;  // seconds, as is usual for beat trackers

struct PianoSet {
  std::string name;
  BySplit<PlayedPiece> pieces;
};

std::vector<PianoSet> read_piano_sets(const std::filesystem::path& data) {
  return {{"Mazurkas", read_mazurkas(data)}, {"ASAP", read_asap(data)}};
}

using Matches = std::vector<EventMatch>;  // one for each excerpt
using Measure = double (EventMatch::*)() const;

double mean_measure(std::span<const EventMatch> matches, Measure measure) {
  double sum = 0;
  for (const EventMatch& match : matches) sum += (match.*measure)();
  return sum / double(matches.size());
}

/// As the paper prints them: the mean, and the standard deviation in brackets.
std::string measure_cell(std::span<const EventMatch> matches, Measure measure = &EventMatch::f_measure) {
  const double mean = mean_measure(matches, measure);
  double squares = 0;
  for (const EventMatch& match : matches) squares += std::pow((match.*measure)() - mean, 2);
  return fmt::format("{:.3f} ({:.3f})", mean, std::sqrt(squares / double(matches.size() - 1)));
}

/// Trains one network on both sets, chooses its thresholds on the validation excerpts, and scores the test's.
std::array<Matches, FrameLesson::output_count> try_frame_network(const BySplit<PlayedOnsets>& excerpts,
                                                                 const BySplit<RungExcerpt>& rung,
                                                                 bool mean_field, const TrainingPlan& plan) {
  FrameLesson lesson(rung, mean_field, plan.seed);
  const Tensors weights = run_training(lesson, plan).weights;
  const std::array activations{lesson.activations(weights, validation), lesson.activations(weights, test)};
  std::array<Matches, FrameLesson::output_count> results;
  for (const auto output : {FrameLesson::next_frame, FrameLesson::ahead}) {
    const auto matches_of = [&](Split split, double rise) {
      Matches matches;
      for (const std::vector<float>& activation : activations[split == test][output]) {
        matches.push_back(match_events(predicted_onsets(activation, output, rise),
                                       excerpts[split][matches.size()].onsets, onset_tolerance));
      }
      return matches;
    };
    constexpr std::array rises{0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3};
    results[output] = matches_of(test, std::ranges::max(rises, {}, [&](double rise) {
                                   return mean_measure(matches_of(validation, rise), &EventMatch::f_measure);
                                 }));
  }
  return results;
}

BySplit<RungExcerpt> ring_all(const BySplit<PlayedOnsets>& excerpts, bool detuned, Hebbian hebbian,
                              int threads) {
  BySplit<RungExcerpt> rung;
  for (int split = 0; split < split_count; ++split) {
    rung[split].resize(excerpts[split].size());
    for_each_in_parallel(rung[split].size(), threads, [&](std::size_t index, int) {
      prepare_torch();  // flushes subnormal numbers, among which new connections begin
      rung[split][index] = rung_excerpt(excerpts[split][index], detuned, hebbian);
    });
  }
  return rung;
}

void print_table_one(const std::vector<PianoSet>& sets, const TrainingPlan& plan) {
  BySplit<PlayedOnsets> excerpts;
  for (const PianoSet& set : sets) {
    for (int split = 0; split < split_count; ++split) {
      std::ranges::move(excerpts_of(set.pieces[split], excerpt_counts[split]),
                        std::back_inserter(excerpts[split]));
    }
  }
  std::vector<TableRow> rows{{"", "", "No learning, whole", "No learning, mean field", "Learning, whole",
                              "Learning, mean field", "Seeded, whole", "Seeded, mean field"},
                             {"Published", "Precision", "0.611 (0.035)", "0.688 (0.100)", "0.564 (0.043)",
                              "0.686 (0.039)", "0.598 (0.055)", "0.703 (0.031)"},
                             {"", "Recall", "0.618 (0.034)", "0.688 (0.067)", "0.619 (0.076)",
                              "0.640 (0.050)", "0.623 (0.041)", "0.698 (0.041)"},
                             {"", "F", "0.606 (0.021)", "0.682 (0.081)", "0.580 (0.042)", "0.655 (0.042)",
                              "0.600 (0.018)", "0.696 (0.036)"}};
  for (const bool detuned : {false, true}) {
    const std::size_t first_row = rows.size();
    for (const PianoSet& set : sets) {
      rows.insert(rows.end(), {{set.name + (detuned ? ", detuned" : ", critical"), "Precision"},
                               {"", "Recall"},
                               {"", "F"},
                               {"", "F, 60 ms ahead"}});
    }
    for (const Hebbian hebbian : {Hebbian::off, Hebbian::on, Hebbian::seeded}) {
      const BySplit<RungExcerpt> rung = ring_all(excerpts, detuned, hebbian, plan.threads);
      for (const bool mean_field : {false, true}) {
        fmt::print(stderr, "pulse: {} oscillators; {}\n", detuned ? "detuned" : "critical",
                   rows[0][rows.back().size()]);
        const auto results = try_frame_network(excerpts, rung, mean_field, plan);
        for (std::size_t set = 0, row = first_row; set < sets.size(); ++set) {
          const auto of_set = [&](int output) {
            return std::span(results[output]).subspan(set * excerpt_counts[test], excerpt_counts[test]);
          };
          for (const Measure measure :
               {&EventMatch::precision, &EventMatch::recall, &EventMatch::f_measure}) {
            rows[row++].push_back(measure_cell(of_set(FrameLesson::next_frame), measure));
          }
          rows[row++].push_back(measure_cell(of_set(FrameLesson::ahead)));
        }
      }
    }
  }
  fmt::print(
      "Table 1: onsets within ±58.1 ms. Mean and standard deviation over {} excerpts of 40 s from unseen "
      "pieces.\n\n{}\n",
      excerpt_counts[test], markdown_table(rows));
}

void print_tracker(const std::vector<PianoSet>& sets) {
  std::vector<TableRow> rows{
      {"", "Predictor", "Precision", "Recall", "F", "F of `pulse` against the beats, ±70 ms"}};
  for (const PianoSet& set : sets) {
    for (const bool learned : {false, true}) {
      Matches onsets, beats;
      for (const PlayedOnsets& excerpt : excerpts_of(set.pieces[test], tracker_excerpts)) {
        const Foreseen foreseen =
            learned ? foreseen_by_tracker(PulseNetwork::shipped(), excerpt) : foreseen_by_repeating(excerpt);
        onsets.push_back(match_events(foreseen.onsets, excerpt.onsets, onset_tolerance));
        beats.push_back(match_events(foreseen.beats, excerpt.beats, beat_tolerance));
      }
      rows.push_back({learned ? "" : set.name, learned ? "Shipped tracker" : "Repeat the last interval",
                      measure_cell(onsets, &EventMatch::precision), measure_cell(onsets, &EventMatch::recall),
                      measure_cell(onsets), learned ? measure_cell(beats) : ""});
    }
  }
  fmt::print(
      "Onsets told 60 ms or more ahead, on {} excerpts of each set. The paper's best claim is F = "
      "0.772.\n\n{}\n",
      tracker_excerpts, markdown_table(rows));
}

}  // namespace

void print_pulse_tables(const std::filesystem::path& data, TrainingPlan plan) {
  if (!plan.has_budget()) plan.steps = 400;
  const std::vector<PianoSet> sets = read_piano_sets(data);
  print_table_one(sets, plan);
  print_tracker(sets);
}

void print_tracker_table(const std::filesystem::path& data) { print_tracker(read_piano_sets(data)); }

}  // namespace tarrean
