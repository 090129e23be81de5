#include "tools/bench/bench_frames.h"
#include "tools/bench/bench_performer.h"
#include "tools/bench/bench_sound.h"
#include "tools/bench/bench_stage.h"
#include "tools/bench/bench_timing.h"
#include "tools/cli/subcommands.h"

namespace tarrean::cli {

void add_stage_benches(CLI::App& bench) {
  {
    auto [app, options] =
        add(bench, "frames", "Where notes and sound arrive at a JACK client, under stalls too; needs jackd",
            bench_frames_command);
    app.add_option("--duration", options.duration, "Of each of the three runs; 30s by default");
    app.add_option("--program", options.program, "Another player to measure");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "sound", "Each style's loudness, and the synthesiser's speed", bench_sound_command);
    app.add_option("--duration", options.duration, "Of each take; 1m by default");
    app.add_option("--seeds", options.seeds, "Takes of each style; 3 by default")->check(CLI::Range(1, 100));
    app.add_option("--set", options.changes, "Change a configuration key; repeatable")
        ->type_name("KEY=VALUE");
    app.add_flag("--parts", options.parts, "The loudness of each part alone, too");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] = add(bench, "stage", "Accents, and MIDI clock out and in", bench_performer_command);
    app.add_option("--duration", options.duration, "Of the live run; 30s by default");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "dashboard", "Lateness and delay with 20 browsers open", bench_dashboard_command);
    app.add_option("--duration", options.duration, "20s by default");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "timing", "Latency, lateness, start, memory and CPU", bench_timing_command);
    app.add_option("--duration", options.duration, "Of each of the three live runs; 10s by default");
    app.add_flag("--json", options.json, "Print JSON");
  }
}

}  // namespace tarrean::cli
