#include "runtime/cli/command_line.h"
#include "runtime/commands/evaluate.h"
#include "runtime/commands/listening.h"
#include "runtime/commands/notes.h"
#include "runtime/commands/quality.h"
#include "runtime/commands/train.h"

namespace tarrean::cli {

namespace {

/// A subcommand whose arguments the trainer reads, after those in `first`.
void add_trainer_command(CLI::App& parent, const char* name, const char* summary, const char* command,
                         const std::vector<std::string>& first) {
  CLI::App* app = parent.add_subcommand(name, summary)->prefix_command();
  app->set_help_flag();
  app->callback([=] {
    std::vector<std::string> arguments = app->remaining();
    arguments.insert(arguments.begin(), first.begin(), first.end());
    hand_over_to_trainer(command, arguments);
  });
}

void add_listening_commands(CLI::App& root) {
  CLI::App& listening = *root.add_subcommand("listening", "Make a blind listening test, or sum up its sheets")
                             ->require_subcommand(1);
  {
    auto [app, options] = add(listening, "make", "Write shuffled WAV files, a rating sheet and the key",
                              make_listening_command);
    app.add_option("SYSTEM", options.systems, "A file or folder of scores for each system to compare")
        ->required();
    app.add_option("-o,--output", options.folder, "The folder to write")->required();
    app.add_option("--songs", options.songs, "From each system; 3 by default")->check(CLI::Range(1, 999));
    app.add_option("--tempo", options.tempo, "Of every song; 84 by default")->check(CLI::Range(20.0, 300.0));
    app.add_option("--seed", options.seed, "Of the draw and the order; a fresh one by default");
    app.add_flag("--force", options.force, "Replace the folder's key and sheet");
  }
  {
    auto [app, options] =
        add(listening, "sum", "Print the mean rating of each system", sum_listening_command);
    app.add_option("KEY", options.key, "The test's key.csv")->required();
    app.add_option("SHEET", options.sheets, "Filled sheets, one for each listener")->required();
  }
}

}  // namespace

void add_model_commands(CLI::App& root) {
  // Here for the help text alone: the trainer reads its own arguments.
  root.add_subcommand("train", "Learn a style from a folder of scores");
  add_trainer_command(root, "reproduce", "Print a paper's tables beside ours: tarrean or elements",
                      "reproduce", {});
  {
    auto [app, options] =
        add(root, "evaluate", "Measure scores by the TARREAN paper's ten metrics", evaluate_command);
    app.add_option("FOLDER", options.folder, "A folder of MIDI, ABC, kern and MusicXML files, or one file")
        ->required();
    app.add_flag("--json", options.json, "Print JSON");
  }
  add_listening_commands(root);
  {
    auto [app, options] = add(root, "notes", "Print a score's notes as the reader sees them", notes_command);
    app.add_option("SCORE", options.score, "A MIDI, ABC, kern or MusicXML file")->required();
  }
  {
    auto [app, options] = add(root, "quality", "Measure what the styles compose", quality_command);
    app.add_option("STYLE", options.styles, "Names, or paths of models; the shipped styles by default");
    app.add_option("--data", options.data, "The folder that the model was trained on");
    app.add_option("--emopia", options.emopia, "Check the labels against that set's quadrants");
    app.add_option("--hours", options.hours, "Play so long, and compare the last ten minutes with the first")
        ->check(CLI::Range(0.0, 10'000.0));
    app.add_option("--takes", options.takes, "For each figure; 25 by default")->check(CLI::Range(3, 10'000));
    app.add_option("--seed", options.seed, "1 by default");
  }
}

void add_model_benches(CLI::App& bench) {
  add_trainer_command(bench, "train", "Words that training learns from in a second", "bench", {"train"});
  add_trainer_command(bench, "accuracy", "How far the engine strays from LibTorch", "bench", {"accuracy"});
}

}  // namespace tarrean::cli
