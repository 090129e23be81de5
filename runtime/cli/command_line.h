#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

/// The command line. Each command lives in runtime/commands/, and knows nothing of CLI11.
namespace tarrean::cli {

/// A subcommand, and the options that it will be called with.
template <class Options>
std::pair<CLI::App&, Options&> add(CLI::App& parent, const char* name, const char* summary,
                                   void (*command)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* app = parent.add_subcommand(name, summary)->callback([=] { command(*options); });
  return {*app, *options};
}

void add_playing_commands(CLI::App& root);
void add_sensor_commands(CLI::App& root);
void add_model_commands(CLI::App& root);
void add_bench_commands(CLI::App& root);

void add_model_benches(CLI::App& bench);
void add_sensor_benches(CLI::App& bench);
void add_stage_benches(CLI::App& bench);
void add_class_benches(CLI::App& bench);
void add_endurance_benches(CLI::App& bench);

}  // namespace tarrean::cli
