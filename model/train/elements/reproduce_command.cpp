// `tarrean reproduce elements`: the tables of "Automatic generation of music elements".

#include <algorithm>

#include "base/text.h"
#include "base/user_error.h"
#include "model/train/command.h"
#include "model/train/elements/sets/data_files.h"
#include "model/train/elements/tables.h"
#include "model/train/melody/melody_table.h"
#include "model/train/training_loop.h"

namespace tarrean {
namespace {

void reproduce_elements(CommandLine& line) {
  constexpr std::array<std::string_view, 4> parts{"melody", "pulse", "tracker", "chords"};
  std::filesystem::path data;
  std::string only;
  TrainingPlan plan{.quiet = true};
  line.add("DATA", data,
           "The folder that holds folk-tunebooks/, mazurkabl/, asap-chopin/, nottingham/, weimar-jazz/ and "
           "pop909/");
  line.add("--only", only, "melody, pulse, chords, or tracker: the part of pulse that needs no training");
  line.add_budgets(plan);
  line.add_machine(plan);
  line.parse();
  if (!only.empty() && std::ranges::count(parts, only) == 0) {
    throw UserError("--only: unknown part \"{}\": {}", only, suggest_spelling(only, parts));
  }
  check_plan(plan);
  const auto wanted = [&](std::string_view part) { return only.empty() || only == part; };
  // A missing set is better heard of before the training than after it.
  for (const auto& [part, set] : {std::pair{"melody", "folk-tunebooks"},
                                  {"pulse", "mazurkabl"},
                                  {"pulse", "asap-chopin"},
                                  {"chords", "nottingham"},
                                  {"chords", "weimar-jazz"},
                                  {"chords", "pop909"}}) {
    if (wanted(part)) set_folder(data, set);
  }
  if (wanted("melody")) {
    const double seconds = std::max(plan.cpu_seconds, plan.seconds);
    print_melody_table(data / "folk-tunebooks", seconds > 0 ? seconds : 120);
  }
  if (only == "tracker") print_tracker_table(data);
  if (wanted("pulse")) print_pulse_tables(data, plan);
  if (wanted("chords")) print_chord_tables(data, plan);
}

const TrainerCommand elements_command("reproduce elements",
                                      "Train the music-elements paper's networks, and print its tables",
                                      reproduce_elements);

}  // namespace
}  // namespace tarrean
