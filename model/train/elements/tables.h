#pragma once

#include <filesystem>

#include "model/train/training_plan.h"

namespace tarrean {

// The tables of "Automatic generation of music elements", ours beside the published, as Markdown on standard
// output. `plan` is for each network; without a budget, each takes its usual number of steps.

/// Table 1, and the shipped tracker against the baseline.
void print_pulse_tables(const std::filesystem::path& data, TrainingPlan plan);
/// Only the shipped tracker, which needs no training.
void print_tracker_table(const std::filesystem::path& data);

/// Tables 2 and 3.
void print_chord_tables(const std::filesystem::path& data, TrainingPlan plan);

}  // namespace tarrean
