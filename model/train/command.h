#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "model/train/training_plan.h"

namespace tarrean {

/// The arguments of one of the trainer's commands. It keeps CLI11's headers in one file.
/// A name without dashes is a required positional argument. A variable keeps its value unless its option is
/// given.
class CommandLine {
 public:
  CommandLine(const std::string& name, const std::string& summary, std::vector<std::string> arguments);
  ~CommandLine();

  void add(const std::string& name, int& value, const std::string& help, int least, int most);
  void add(const std::string& name, double& value, const std::string& help, double least, double most);
  void add(const std::string& name, bool& flag, const std::string& help);
  void add(const std::string& name, std::string& value, const std::string& help);
  void add(const std::string& name, std::filesystem::path& value, const std::string& help);
  void add(const std::string& name, std::vector<std::filesystem::path>& values, const std::string& help);

  /// --time, --cpu-time, --passes and --steps.
  void add_budgets(TrainingPlan& plan);
  /// --threads, which defaults to every core, --device and --seed.
  void add_machine(TrainingPlan& plan);
  /// -o and --force.
  void add_output(TrainingPlan& plan, bool required = true);

  /// Fills the variables. Throws UserError, or `HelpShown`.
  void parse();
  struct HelpShown {};

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

/// A command of `tarrean-train`. Defining one at namespace scope adds it, so a build may leave out any model:
///
///     const TrainerCommand gru_command("train --model gru", "Learn melodies", train_gru);
///
/// `run` adds its options, calls `parse` and does the work.
struct TrainerCommand {
  TrainerCommand(std::string name, std::string summary, void (*run)(CommandLine&));

  std::string name;  // "train --model NAME", "reproduce NAME" or "bench NAME"
  std::string summary;
  void (*run)(CommandLine&);
};

/// The arguments are those of `tarrean train`, or begin with "--reproduce" or "--bench" for those commands.
/// Throws UserError.
void run_trainer_command(std::vector<std::string> arguments);

}  // namespace tarrean
