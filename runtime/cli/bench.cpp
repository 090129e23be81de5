#include "runtime/cli/command_line.h"
#include "runtime/commands/bench_decode.h"
#include "runtime/commands/bench_stage.h"
#include "runtime/commands/bench_timing.h"
#include "runtime/commands/bench_waits.h"

namespace tarrean::cli {

void add_bench_commands(CLI::App& root) {
  CLI::App& bench = *root.add_subcommand("bench", "Measure speed and timing; alone, all that needs no data");
  bench.require_subcommand(0, 1)->callback([&bench] {
    if (!bench.get_subcommands().empty()) return;
    bench_decode_command({});
    bench_timing_command({});
    bench_sound_command({});
    bench_dashboard_command({});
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
