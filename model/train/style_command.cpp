// `tarrean train`: learns a style that the engine plays.

#include <algorithm>
#include <cstdio>

#include "base/platform/files.h"
#include "base/user_error.h"
#include "model/corpus/packed_corpus.h"
#include "model/host/load.h"
#include "model/train/command.h"
#include "model/train/read_music.h"
#include "model/train/style_training.h"

namespace tarrean {
namespace {

struct StyleOptions {
  std::vector<std::filesystem::path> music;
  std::string from;
  std::string recipe;
  std::filesystem::path pack;
  std::string size;
  NetworkSizes sizes{0, 0, 0, 0};  // 0: not given
  TrainingPlan plan;
};

StyleOptions parse_style_options(CommandLine& line) {
  StyleOptions options;
  line.add("FOLDER", options.music, "Folders of MIDI, ABC, kern and MusicXML files, or one packed corpus");
  line.add_output(options.plan, /*required=*/false);
  line.add("--pack", options.pack, "Write the music as one file, such as mine.corpus, and do not train");
  line.add("--from", options.from, "Adapt this style or model, and do not start from nothing");
  line.add("--recipe", options.recipe, "A TOML file that makes several styles from the folder's sub-folders");
  line.add_budgets(options.plan);
  line.add("--size", options.size, "small, medium or paper, each with a 512-word window");
  line.add("--layers", options.sizes.layers, "Layers (4)", 1, 48);
  line.add("--width", options.sizes.width, "Width of a layer (128)", 32, 2048);
  line.add("--heads", options.sizes.heads, "Attention heads (4)", 1, 64);
  line.add("--window", options.sizes.window, "Words of memory (256)", 32, 2048);
  line.add("--dropout", options.plan.dropout, "The share of each layer's results to drop in training (0)", 0,
           0.9);
  line.add("--lanes", options.plan.lanes, "Runs of 128 words in a step (8 to 128, by music and device)", 1,
           4096);
  line.add_machine(options.plan);
  line.parse();
  if (options.plan.output.empty() == options.pack.empty())
    throw UserError("give either --output MODEL to train, or --pack FILE to pack the music");
  if (!options.from.empty() && (!options.size.empty() || options.sizes != NetworkSizes{0, 0, 0, 0}))
    throw UserError(
        "--from keeps the sizes of its model: leave out --size, --layers, --width, --heads and --window");
  return options;
}

NetworkSizes chosen_sizes(const StyleOptions& options) {
  NetworkSizes sizes = options.size.empty() ? NetworkSizes() : named_sizes(options.size);
  for (const auto size :
       {&NetworkSizes::layers, &NetworkSizes::width, &NetworkSizes::heads, &NetworkSizes::window}) {
    if (options.sizes.*size != 0) sizes.*size = options.sizes.*size;
  }
  check_sizes(sizes);
  return sizes;
}

/// A run that 0.1.0 began adapts that release's shipped network, and goes on with it.
void keep_sizes_of_first_version(const TrainingPlan& plan, ModelFile& model) {
  if (!std::filesystem::exists(plan.checkpoint_path())) return;
  Checkpoint saved = read_checkpoint(plan.checkpoint_path());
  NetworkSizes sizes;
  if (!saved.first_version ||
      std::sscanf(saved.job.c_str(), "%*d words, %d layers of %d, %d heads, window %d", &sizes.layers,
                  &sizes.width, &sizes.heads, &sizes.window) != 4)
    return;
  check_sizes(sizes);
  check_weights(sizes, saved.weights);
  model.sizes = sizes;
  model.weights = std::move(saved.weights);
}

void pack_music(const StyleOptions& options) {
  if (!is_packed_corpus(options.pack))
    throw UserError("{}: the name must end in .corpus", options.pack.string());
  check_output(options.pack, options.plan.force);
  write_file(options.pack, encode_corpus(read_music(options.music, options.recipe, options.pack.stem())));
  fmt::print(stderr, "wrote {}\n", options.pack.string());
}

void run_style_command(CommandLine& line) {
  const StyleOptions options = parse_style_options(line);
  if (!options.pack.empty()) return pack_music(options);
  TrainingPlan plan = options.plan;
  check_plan(plan);
  const bool adapting = !options.from.empty();
  if (plan.seconds == 0 && plan.cpu_seconds == 0 && plan.steps == 0)
    plan.seconds = adapting ? 4 * 60 : 30 * 60;
  plan.adapts = adapting;
  plan.pace = adapting ? 0.2 : 1;

  ModelFile model;
  StyleInfo teacher;
  if (adapting) {
    const StyleSource source = find_style(options.from);
    model = read_model(source);
    if (model.network == NetworkKind::gru)
      throw UserError("{} is a GRU model: add --model gru", options.from);
    teacher = model.style(source.style);
  } else {
    model.sizes = chosen_sizes(options);
    model.weights = initial_weights(model.sizes, plan.seed);
  }
  if (adapting && !plan.force) keep_sizes_of_first_version(plan, model);
  Corpus corpus = read_music(options.music, options.recipe, plan.output.stem());
  // Without a recipe there is one style, which takes the place of the one that it adapts.
  if (corpus.recipe.empty()) {
    StyleInfo& style = corpus.styles[0];
    style.slot = teacher.slot;
    style.temperature = teacher.temperature;
    style.top_p = teacher.top_p;
    style.sustained = teacher.sustained && !style.has_drums() && !style.is_melody_alone();
    for (Selection& selection : corpus.selections) selection.style_slot = teacher.slot;
  }
  // A few short pieces need more passes, if only to get through the warm-up.
  if (plan.passes == 0 && plan.steps == 0)
    plan.passes = adapting ? std::max(6.0, 100'000 / double(corpus.word_count(training))) : 40;
  model.styles = corpus.styles;
  model.recipe = corpus.recipe;
  add_credits(model, corpus.sets);
  train_style(std::move(model), corpus, plan);
}

const TrainerCommand style_command("train --model tarrean",
                                   "Learn a style from scores (the default). The same command again resumes",
                                   run_style_command);

}  // namespace
}  // namespace tarrean
