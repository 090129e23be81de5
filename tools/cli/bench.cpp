#include <fmt/core.h>

#include "base/platform/hand_over.h"
#include "tools/bench/bench_decode.h"
#include "tools/bench/bench_hosts.h"
#include "tools/bench/bench_waits.h"
#include "tools/bench/json.h"
#include "tools/cli/subcommands.h"

namespace tarrean::cli {

namespace {

/// Those that need no data, server or trainer, and end within a minute.
void run_quick_benches(CLI::App& bench, bool json) {
  boost::json::object results;
  for (const char* name : {"decode", "batch", "timing", "sound", "dashboard", "stage", "class", "streams",
                           "flood", "pulse", "reload", "waits", "library", "osc"}) {
    if (!json) fmt::print("\n== bench {}\n", name);
    json_destination = &results[name];
    std::fflush(stdout);
    bench.get_subcommand(name)->parse(
        fmt::format("{} {}", json ? "--json" : "", name == std::string_view("waits") ? "--usual" : ""));
  }
  json_destination = nullptr;
  if (json) print_json(results);
}

void add_trainer_bench(CLI::App& bench, const char* name, const char* summary) {
  add_handed_over(bench, name, summary, [name](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"--bench", name});
    hand_over_to_trainer(arguments);
  });
}

}  // namespace

void add_bench_commands(CLI::App& root) {
  CLI::App& bench = *root.add_subcommand("bench", "Measure speed and timing; alone, the quick ones in turn");
  const CLI::Option* json = bench.add_flag("--json")->description("Print JSON");
  bench.require_subcommand(0, 1)->callback([&bench, json] {
    if (bench.get_subcommands().empty()) run_quick_benches(bench, json->count() > 0);
  });
  const auto add_timing = [&](const char* name, const char* summary, auto command) {
    auto added = add(bench, name, summary, command);
    auto& [app, options] = added;
    app.add_option("--size", options.size, "Only this one")
        ->check(CLI::IsMember({"small", "shipped", "medium", "paper"}));
    app.add_flag("--json", options.json, "Print JSON");
    return added;
  };
  add_timing("decode", "The time of one word, at four sizes of network", bench_decode_command);
  {
    auto [app, options] =
        add_timing("batch", "Many streams together, and priming from a theme", bench_batch_command);
    app.add_option("--threads", options.threads, "Threads that each play a batch (1)")
        ->check(CLI::Range(1, 64));
  }
  {
    auto [app, options] =
        add(bench, "waits", "How long each command takes, on a usual and a large input", bench_waits_command);
    app.add_flag("--usual", options.usual_only, "Leave out the large inputs");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "library", "Styles, instruments, signals and voices through the C library",
            bench_library_command);
    app.add_flag("--list", options.list, "Print the configurations as JSON, and time nothing");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "osc", "Commands, signals and voices, at an OSC client", bench_osc_command);
    app.add_flag("--json", options.json, "Print JSON");
  }
  add_trainer_bench(bench, "train", "Words that training learns from in a second");
  add_trainer_bench(bench, "accuracy", "How far the engine strays from LibTorch");
  add_sensor_benches(bench);
  add_stage_benches(bench);
  add_class_benches(bench);
  add_endurance_benches(bench);
}

}  // namespace tarrean::cli
