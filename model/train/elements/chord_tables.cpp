#include <fmt/core.h>

#include "model/measure/text_table.h"
#include "model/train/elements/chord_lesson.h"
#include "model/train/elements/sets/chord_hmm.h"
#include "model/train/elements/sets/chord_scores.h"
#include "model/train/elements/tables.h"
#include "model/train/training_loop.h"

namespace tarrean {
namespace {

constexpr std::array chord_windows{4, 8, 12, longest_chord_window};
using ScoresByWindow = std::array<ChordScores, chord_windows.size()>;

const TableRow chord_methods{"Commonest", "HMM", "RNN", "LSTM", "LSTM with oscillators", "Shipped LSTM"};

/// In the order of `chord_methods`.
std::vector<ScoresByWindow> try_chord_methods(const BySplit<HarmonisedTune>& tunes,
                                              const TrainingPlan& plan) {
  std::vector<ScoresByWindow> results;
  const auto add = [&](const auto& predict) {
    std::ranges::transform(chord_windows, results.emplace_back().begin(),
                           [&](int window) { return score_chords(tunes[test], predict(window)); });
  };
  const ChordHmm hmm(tunes[training]);
  add([&](int) { return hmm.commonest(tunes[test]); });
  add([&](int window) { return hmm.predict(tunes[test], window); });
  for (const ChordLesson::Variant variant :
       {ChordLesson::Variant{Recurrence::plain}, {Recurrence::lstm}, {Recurrence::lstm, true}}) {
    ChordLesson lesson(tunes, variant, plan.seed);
    const Tensors weights = run_training(lesson, plan).weights;
    add([&](int window) { return lesson.predict(weights, window); });
  }
  add([&](int window) { return shipped_chords(tunes[test], window); });
  return results;
}

std::string per_cent(double share) { return fmt::format("{:.1f}", 100 * share); }

}  // namespace

void print_chord_tables(const std::filesystem::path& data, TrainingPlan plan) {
  if (!plan.has_budget()) plan.steps = 500;
  std::vector<TableRow> two{{"", "Bars"},
                            {"Published", "4", "", "45.33", "52.41", "66.78", "81.99"},
                            {"", "8", "", "45.06", "52.15", "66.24", "81.65"},
                            {"", "12", "", "44.51", "51.69", "65.62", "81.02"},
                            {"", "16", "", "43.74", "50.86", "64.87", "80.47"}};
  std::vector<TableRow> three{{"", ""},
                              {"Published, Weimar", "Precision", "", "67.9", "75.5", "79.6", "86.4"},
                              {"", "Recall", "", "66.8", "76.2", "80.5", "85.8"},
                              {"", "F1", "", "65.6", "73.1", "77.8", "86.2"},
                              {"", "Accuracy", "", "64.2", "72.3", "76.9", "83.7"},
                              {"Published, Lakh", "Precision", "", "70.6", "76.9", "82.6", "88.6"},
                              {"", "Recall", "", "72.5", "78.5", "84.1", "85.2"},
                              {"", "F1", "", "71.3", "77.2", "83.3", "87.1"},
                              {"", "Accuracy", "", "69.7", "73.7", "80.2", "84.3"}};
  for (TableRow* heading : {&two[0], &three[0]})
    heading->insert(heading->end(), chord_methods.begin(), chord_methods.end());

  for (const auto& [name, read] :
       {std::pair{"Nottingham", &read_nottingham}, {"Weimar Jazz", &read_weimar}, {"POP909", &read_pop909}}) {
    fmt::print(stderr, "chords: {}\n", name);
    const std::vector<ScoresByWindow> results = try_chord_methods(read(data), plan);
    for (std::size_t window = 0; window < chord_windows.size(); ++window) {
      TableRow& row =
          two.emplace_back(TableRow{window == 0 ? fmt::format("{}, {} bars", name, results[0][0].spans) : "",
                                    std::to_string(chord_windows[window])});
      for (const ScoresByWindow& scores : results) row.push_back(per_cent(scores[window].accuracy));
    }
    for (const auto& [label, measure] : {std::pair{"Precision", &ChordScores::precision},
                                         {"Recall", &ChordScores::recall},
                                         {"F1", &ChordScores::f1},
                                         {"Accuracy", &ChordScores::accuracy}}) {
      TableRow& row = three.emplace_back(TableRow{measure == &ChordScores::precision ? name : "", label});
      for (const ScoresByWindow& scores : results) row.push_back(per_cent(scores.back().*measure));
    }
  }
  fmt::print("Table 2: bars of unseen pieces that get the right one of 24 triads, in per cent.\n\n{}\n",
             markdown_table(two));
  fmt::print("Table 3: over 16 bars, in per cent. Ours are means over the triads, but for accuracy.\n\n{}\n",
             markdown_table(three));
}

}  // namespace tarrean
