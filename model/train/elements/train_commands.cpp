// `tarrean train --model pulse` and `--model chords`: how the weights that ship are made.

#include "model/train/command.h"
#include "model/train/elements/chord_lesson.h"
#include "model/train/elements/pulse_lesson.h"
#include "model/train/training_loop.h"

namespace tarrean {
namespace {

std::filesystem::path parse_training(CommandLine& line, const char* sets, int usual_steps,
                                     TrainingPlan& plan) {
  std::filesystem::path data;
  line.add("DATA", data, std::string("The folder that holds ") + sets);
  line.add_output(plan);
  line.add_budgets(plan);
  line.add_machine(plan);
  line.parse();
  if (!plan.has_budget()) plan.steps = usual_steps;
  check_plan(plan);
  return data;
}

void train_pulse(CommandLine& line) {
  TrainingPlan plan;
  bool without_oscillators = false;
  line.add("--without-oscillators", without_oscillators, "Leave their inputs at zero, to see what they add");
  const auto data = parse_training(line, "groove/, mutopia/ and openscore-lieder/", 1600, plan);
  PulseLesson lesson(read_groove(data), read_free_scores(data), !without_oscillators, plan.seed);
  run_training(lesson, plan);
}

void train_chords(CommandLine& line) {
  TrainingPlan plan;
  const auto data = parse_training(line, "open-hymnal/, openscore-lieder/ and mutopia/", 2500, plan);
  const BySplit<HarmonisedTune> tunes = read_free_tunes(data);
  ChordLesson lesson(tunes, {.cut_short = true}, plan.seed);
  run_training(lesson, plan);
}

const TrainerCommand pulse_command("train --model pulse", "Learn to foresee onsets and beats", train_pulse);
const TrainerCommand chords_command("train --model chords", "Learn to choose chords for a melody",
                                    train_chords);

}  // namespace
}  // namespace tarrean
