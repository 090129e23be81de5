// tarrean-train: the only program that links LibTorch. `tarrean train` hands over to it.

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/parallel.h"
#include "base/user_error.h"
#include "model/train/training_run.h"

namespace tarrean {
namespace {

struct TrainOptions {
  std::vector<std::filesystem::path> folders;
  std::string from;
  std::string recipe;
  std::string size;
  NetworkSizes sizes{0, 0, 0, 0};  // 0: not given
  TrainingPlan plan{.threads = processor_count()};
};

NetworkSizes chosen_sizes(const TrainOptions& options) {
  NetworkSizes sizes = options.size.empty() ? NetworkSizes() : named_sizes(options.size);
  for (const auto size :
       {&NetworkSizes::layers, &NetworkSizes::width, &NetworkSizes::heads, &NetworkSizes::window}) {
    if (options.sizes.*size != 0) sizes.*size = options.sizes.*size;
  }
  check_sizes(sizes);
  return sizes;
}

Recipe chosen_recipe(const TrainOptions& options, int slot) {
  if (options.recipe.empty()) return plain_recipe(options.folders, options.plan.output.stem(), slot);
  if (options.folders.size() != 1)
    throw UserError("--recipe takes one folder, which holds the folders that it names");
  return parse_recipe(read_file(options.recipe, 1 << 20), options.recipe, options.folders[0]);
}

void train(const TrainOptions& options) {
  TrainingPlan plan = options.plan;
  check_output(plan.output, plan.force || std::filesystem::exists(checkpoint_path(plan.output)));
  const bool adapting = !options.from.empty();
  if (plan.seconds == 0) plan.seconds = adapting ? 4 * 60 : 30 * 60;
  if (plan.passes == 0) plan.passes = adapting ? 12 : 40;
  plan.pace = adapting ? 0.15 : 1;

  ModelFile model;
  int slot = 0;
  if (adapting) {
    const StyleSource source = find_style(options.from);
    model = read_model(source.file);
    slot = style_named(model.styles, source.style).slot;
  } else {
    model.sizes = chosen_sizes(options);
    model.weights = initial_weights(model.sizes, plan.seed);
  }
  const Recipe recipe = chosen_recipe(options, slot);
  const Corpus corpus = build_corpus(recipe);
  for (const Selection& selection : corpus.selections) {
    fmt::print(stderr, "{}: {} words to train on, {} held out\n", selection.name,
               selection.word_count(training), selection.word_count(validation) + selection.word_count(test));
  }
  model.styles = corpus.styles;
  model.recipe = recipe.text;
  // An adapted model still owes its credits to the music that it first learned from.
  for (const Recipe::Set& set : recipe.sets) {
    if (std::ranges::count(model.sets, set.credit.name, &TrainingSet::name) == 0)
      model.sets.push_back(set.credit);
  }
  run_training(std::move(model), corpus, plan);
}

void declare_options(CLI::App& app, TrainOptions& options) {
  app.add_option("folders", options.folders, "Folders of MIDI, ABC, kern and MusicXML files")->required();
  app.add_option("-o,--output", options.plan.output, "The model to write, such as mine.safetensors")
      ->required();
  auto* from =
      app.add_option("--from", options.from, "Adapt this style or model, and do not start from nothing");
  app.add_option("--time", options.plan.seconds, "Time to train for (30m; with --from, 4m)")
      ->transform(
          CLI::AsNumberWithUnit(std::map<std::string, double>{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
                                CLI::AsNumberWithUnit::UNIT_REQUIRED))
      ->check(CLI::Range(0.1, 1e8));
  app.add_option("--passes", options.plan.passes,
                 "Stop sooner, after so many passes over the music (40; with --from, 12)")
      ->check(CLI::PositiveNumber);
  app.add_option("--recipe", options.recipe,
                 "A TOML file that makes several styles from the folder's sub-folders");
  app.add_option("--size", options.size, "small, medium or paper, each with a 512-word window")
      ->excludes(from);
  app.add_option("--layers", options.sizes.layers, "Layers (4)")->excludes(from);
  app.add_option("--width", options.sizes.width, "Width of a layer (128)")->excludes(from);
  app.add_option("--heads", options.sizes.heads, "Attention heads (4)")->excludes(from);
  app.add_option("--window", options.sizes.window, "Words of memory (256)")->excludes(from);
  app.add_option("--threads", options.plan.threads, "Threads (one for each core)")->check(CLI::Range(1, 256));
  app.add_option("--seed", options.plan.seed, "Seed of the first weights and of the order of the music");
  app.add_flag("--force", options.plan.force, "Replace the output, and any checkpoint of another job");
}

}  // namespace
}  // namespace tarrean

int main(int argc, char** argv) {
  CLI::App app("Learns a style from scores. Run the same command again to resume.", "tarrean train");
  tarrean::TrainOptions options;
  try {
    tarrean::declare_options(app, options);
    app.parse(argc, argv);
    tarrean::train(options);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "tarrean: {}\n", error.what());
    return dynamic_cast<const tarrean::UserError*>(&error) ? 2 : 1;
  }
}
