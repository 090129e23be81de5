#include <fmt/core.h>

#include <utility>

#include "runtime/cli/command_line.h"
#include "runtime/commands/bench_decode.h"
#include "runtime/commands/bench_waits.h"

namespace tarrean::cli {

namespace {

/// Those that need no data, server or trainer, and end within a minute.
void run_quick_benches(CLI::App& bench, bool json) {
  const char* before = "{";
  for (const char* name : {"decode", "batch", "timing", "sound", "dashboard", "stage", "class", "streams",
                           "flood", "pulse", "reload", "waits"}) {
    if (json) {
      fmt::print("{}\"{}\": ", std::exchange(before, ","), name);
    } else {
      fmt::print("\n== bench {}\n", name);
    }
    std::fflush(stdout);
    bench.get_subcommand(name)->parse(json ? "--json" : "");
  }
  if (json) fmt::print("}}\n");
}

}  // namespace

void add_bench_commands(CLI::App& root) {
  CLI::App& bench = *root.add_subcommand("bench", "Measure speed and timing; alone, the quick ones in turn");
  const CLI::Option* json = bench.add_flag("--json")->description("Print JSON");
  bench.require_subcommand(0, 1)->callback([&bench, json] {
    if (bench.get_subcommands().empty()) run_quick_benches(bench, json->count() > 0);
  });
  {
    auto [app, options] =
        add(bench, "decode", "The time of one word, at three sizes of network", bench_decode_command);
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "batch", "Many streams together, and priming from a theme", bench_batch_command);
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "waits", "How long each command takes, on a usual and a large input", bench_waits_command);
    app.add_flag("--json", options.json, "Print JSON");
  }
  add_model_benches(bench);
  add_sensor_benches(bench);
  add_stage_benches(bench);
  add_class_benches(bench);
  add_endurance_benches(bench);
}

}  // namespace tarrean::cli
