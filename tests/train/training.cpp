#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/user_error.h"
#include "model/corpus/example_stream.h"
#include "model/quality/take.h"
#include "model/train/checkpoint.h"
#include "model/train/learner.h"
#include "model/train/training_run.h"
#include "tests/support/abc_tune.h"
#include "tests/support/scratch_folder.h"

using namespace tarrean;

namespace {

struct Job {
  Job() {
    for (int tune = 0; tune < 20; ++tune) folder.write(fmt::format("{}.abc", tune), abc_tune(tune));
    corpus = build_corpus(plain_recipe({folder.path()}, "mine", 0));
    model = {sizes, corpus.styles, {}, "", initial_weights(sizes, 1)};
  }

  double held_out_bits(const Tensors& weights) const {
    std::vector<Example> examples;
    ExampleStream(corpus, validation, 1).append(256, examples);
    return Learner(sizes, weights, {}, 1).assess(examples).bits_a_note();
  }

  NetworkSizes sizes{1, 32, 1, 32};
  ScratchFolder folder;
  Corpus corpus;
  ModelFile model;
  TrainingPlan plan{.output = folder / "mine.safetensors", .seconds = 500, .passes = 60, .threads = 2};
};

}  // namespace

TEST_CASE_FIXTURE(Job, "training learns a folder's manner, and the model plays in it") {
  run_training(model, corpus, plan);
  CHECK(held_out_bits(read_model(plan.output).weights) < 0.3 * held_out_bits(model.weights));
  CHECK_FALSE(std::filesystem::exists(checkpoint_path(plan.output)));
  const Take take = take_bars(at_rest(load_style(plan.output)), 1, 16);
  CHECK(take.length == 16 * 3 * pulses_a_quarter);
  CHECK(measure(take).in_scale > 0.95);
  CHECK(std::ranges::count(take.notes, Part::lead, &GridNote::part) == std::ssize(take.notes));
}

TEST_CASE_FIXTURE(Job, "training goes on from its own checkpoint, and refuses another job's") {
  const Tensors reached = initial_weights(sizes, 2);
  const std::string job = describe_job(model, corpus);
  write_checkpoint(checkpoint_path(plan.output), {"another job", {}, reached});
  CHECK_THROWS_WITH_AS(run_training(model, corpus, plan), doctest::Contains("another job"), UserError);

  write_checkpoint(checkpoint_path(plan.output), {job, {.steps = 9, .seconds = plan.seconds}, reached});
  run_training(model, corpus, plan);
  model.weights = reached;
  CHECK(read_model(plan.output).weights == decode_model(encode_model(model), "").weights);
}
