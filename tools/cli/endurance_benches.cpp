#include "tools/cli/subcommands.h"
#include "tools/endurance/bench_endurance.h"

namespace tarrean::cli {

namespace {

void add_simulated(CLI::App& bench, const char* name, const char* summary,
                   void (*command)(const BenchSimulatedOptions&)) {
  auto [app, options] = add(bench, name, summary, command);
  app.add_option("--duration", options.duration, "Another length of simulated time, as in 12h");
  app.add_option("--seed", options.seed, "1 by default");
  app.add_flag("--json", options.json, "Print JSON");
}

}  // namespace

void add_endurance_benches(CLI::App& bench) {
  add_simulated(bench, "week", "Seven simulated days of playing, with faults at random", bench_week_command);
  add_simulated(bench, "month", "Thirty such days, open for eight hours of each", bench_month_command);
  add_simulated(bench, "year", "A simulated year of clock and sequencer alone, with random notes",
                bench_year_command);
  {
    auto [app, options] = add(bench, "faults", "Real faults, and the time to heal; needs jackd and mosquitto",
                              bench_faults_command);
    app.add_option("--count", options.count, "1000 by default")->check(CLI::Range(1, 1'000'000));
    app.add_option("--seed", options.seed, "1 by default");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "reload", "The time of a reload, and lateness meanwhile", bench_reload_command);
    app.add_option("--count", options.count, "40 by default")->check(CLI::Range(2, 100'000));
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "hour", "Lateness over a real hour with every core loaded", bench_hour_command);
    app.add_option("--duration", options.duration, "1h by default");
    app.add_option("--load", options.load, "Threads that spin meanwhile; one a core by default")
        ->check(CLI::Range(0, 1024));
    app.add_flag("--json", options.json, "Print JSON");
  }
}

}  // namespace tarrean::cli
