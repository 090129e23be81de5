// `tarrean bench train`: the speed of `tarrean train`, on made-up music.

#include <fmt/core.h>

#include <cmath>

#include "model/measure/json_figure.h"
#include "model/train/command.h"
#include "model/train/style_training.h"
#include "model/words/chord.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

/// Four notes a beat, about as in piano music.
Corpus random_corpus() {
  Random random(1);
  Passage passage;
  for (int bar = 0; bar < 16; ++bar) {
    passage.bars.push_back({passage.length(), {}, 100, std::vector(4, 1 + random.below(chord_count - 1))});
    for (int i = 0; i < 16; ++i) {
      passage.notes.push_back({passage.bars.back().onset + i * pulses_a_sixteenth, random.pick(note_lengths),
                               36 + random.below(48), Part(random.below(3))});
    }
  }
  return {.selections = {{.share = 1, .passages = {{{passage}, {passage}}}}}, .styles = {{}}};
}

void run_bench_command(CommandLine& line) {
  bool json = false;
  std::string size;
  TrainingPlan plan{.quiet = true};
  line.add("--json", json, "Print JSON");
  line.add("--size", size, "small, medium or paper, in place of the size that `train` takes by default");
  line.add_budgets(plan);
  line.add_machine(plan);
  plan.threads = 1;
  line.parse();
  check_plan(plan);
  if (!plan.has_budget()) plan.cpu_seconds = 5;
  ModelFile model{size.empty() ? NetworkSizes() : named_sizes(size)};
  model.weights = initial_weights(model.sizes, plan.seed);
  const auto [weights, progress, words] = train_style(model, random_corpus(), plan);
  const bool on_cpu = plan.device == Device::cpu;
  const double speed = words / progress.stepping_seconds;
  if (json) return fmt::print("{}\n", json_figure("words_a_second", std::round(speed)));
  fmt::print("{} layers of {}, window {}: {:.0f} words a second of {}, over {} steps\n", model.sizes.layers,
             model.sizes.width, model.sizes.window, speed, on_cpu ? "processor time" : "the clock",
             progress.steps);
}

const TrainerCommand bench_command("bench train",
                                   "Words that training learns from in a second, by default on one thread",
                                   run_bench_command);

}  // namespace
}  // namespace tarrean
