// `tarrean reproduce tarrean`: trains the paper's five models on its songs, and prints its tables.

#include <algorithm>

#include "base/platform/files.h"
#include "base/text.h"
#include "model/corpus/score_folder.h"
#include "model/train/command.h"
#include "model/train/reproduction/tables.h"
#include "model/train/training_loop.h"

namespace tarrean {
namespace {

namespace fs = std::filesystem;

struct ReproduceOptions {
  fs::path data;
  fs::path folder;
  Preset preset;
  std::vector<Variant> variants{all_variants.begin(), all_variants.end()};
  SongSampling sampling{.temperature = 0};  // 0: each variant's own
  TrainingPlan plan;
};

ReproduceOptions parse_reproduce_options(CommandLine& line) {
  ReproduceOptions options;
  std::string preset = "quick", only;
  double passes = 0;
  line.add("DATA", options.data, "The Shanxi songs, or a folder that holds essen/asia/china/shanxi");
  line.add("-o,--output", options.folder,
           "A folder for each model's weights and songs, from which a run resumes");
  line.add("--force", options.plan.force, "Train again, and replace what that folder holds");
  line.add("--preset", preset, "quick, which takes minutes, or paper: its own size and schedule");
  line.add("--passes", passes, "Passes over the songs, in place of the preset's", 1e-3, 1e6);
  line.add("--songs", options.sampling.songs, "Songs that each model composes (500)", 2, 10'000);
  line.add("--temperature", options.sampling.temperature, "Of the sampler (1; for tarrean-cues, 0.9)", 0.1,
           2);
  line.add("--only", only, "One model: xl-remi, xl-cp, xl-rms-cp, xl-gru-cp, tarrean or tarrean-cues");
  line.add_machine(options.plan);
  line.parse();
  constexpr std::array<std::string_view, 2> presets{"quick", "paper"};
  if (std::ranges::count(presets, preset) == 0)
    throw UserError("unknown preset \"{}\": {}", preset, suggest_spelling(preset, presets));
  if (preset == "paper") options.preset = Preset::paper();
  if (passes > 0) options.preset.passes = passes;
  options.plan.passes = options.preset.passes;
  std::erase_if(options.variants,
                [&](const Variant& variant) { return !only.empty() && variant.file != only; });
  if (options.variants.empty()) {
    std::vector<std::string_view> names;
    for (const Variant& variant : all_variants) names.push_back(variant.file);
    throw UserError("unknown model \"{}\": {}", only, suggest_spelling(only, names));
  }
  return options;
}

fs::path song_folder(const fs::path& data) {
  for (const char* inside : {"essen/asia/china/shanxi", "asia/china/shanxi"}) {
    if (fs::is_directory(data / inside)) return data / inside;
  }
  return data;
}

void prepare_folder(const ReproduceOptions& options) {
  std::error_code error;
  fs::create_directories(options.folder, error);
  if (error) throw UserError("{}: cannot make the folder: {}", options.folder.string(), error.message());
}

VariantResult result_of(const Variant& variant, const SongSet& songs, const ReproduceOptions& options) {
  fmt::print(stderr, "{}\n", variant.name);
  TrainingPlan plan = options.plan;
  fs::path tunebook;
  if (!options.folder.empty()) {
    plan.output = options.folder / fmt::format("{}.safetensors", variant.file);
    tunebook = fs::path(plan.output).replace_extension(".abc");
    check_output(tunebook,
                 plan.force || exists(plan.output));  // songs beside their weights are ours to replace
  }
  SongSampling sampling = options.sampling;
  if (sampling.temperature == 0) sampling.temperature = variant.temperature;
  VariantResult result{variant, try_variant(variant, options.preset, songs, plan, sampling)};
  if (result.outcome.songs.size() < 2)
    throw UserError("{} composed no songs: give it more --passes", variant.name);
  // The songs are measured as written, so that `tarrean evaluate` gives the same figures for the file.
  const std::string abc = abc_of(result.outcome.songs, std::string(variant.name));
  if (!tunebook.empty()) write_file(tunebook, abc);
  for (const Score& score : parse_scores(abc, "songs.abc"))
    result.metrics.push_back(metrics_of(score).value());
  return result;
}

void run_reproduce_command(CommandLine& line) {
  const ReproduceOptions options = parse_reproduce_options(line);
  check_plan(options.plan);
  const fs::path folder = song_folder(options.data);
  const SongSet songs(gather_scores<Song>(folder, "one pitched note", song_of));
  const std::vector<Metrics> real = gather_scores<Metrics>(folder, "one pitched note", metrics_of);
  fmt::print(stderr, "read {} songs from {}\n", songs.all.size(), folder.string());
  if (!options.folder.empty()) prepare_folder(options);
  std::vector<VariantResult> results;
  for (const Variant& variant : options.variants) results.push_back(result_of(variant, songs, options));
  fmt::print("{}", paper_tables(songs, real, results));
}

const TrainerCommand reproduce_command("reproduce tarrean",
                                       "Train the TARREAN paper's models, and print its tables",
                                       run_reproduce_command);

}  // namespace
}  // namespace tarrean
