#include "tools/bench/bench_crowds.h"
#include "tools/cli/subcommands.h"

namespace tarrean::cli {

void add_class_benches(CLI::App& bench) {
  const auto add_crowd = [&](const char* name, const char* summary, auto command) {
    const auto added = add(bench, name, summary, command);
    added.first.add_option("--duration", added.second.duration, "20s by default");
    added.first.add_flag("--json", added.second.json, "Print JSON");
    return added;
  };
  {
    auto [app, options] =
        add_crowd("class", "Loss and CPU with a large class, and what bad straps do", bench_class_command);
    app.add_option("--members", options.people, "200 by default")->check(CLI::Range(1, 1000));
  }
  {
    auto [app, options] =
        add_crowd("streams", "Late notes, CPU and memory with many personal streams", bench_streams_command);
    app.add_option("--listeners", options.people, "200 by default")->check(CLI::Range(1, 1000));
    app.add_option("--cores", options.cores, "That the daemon may use; 1 by default")
        ->check(CLI::Range(1, 64));
  }
  {
    auto [app, options] =
        add_crowd("flood", "Note lateness and the log under a flood of packets", bench_flood_command);
    app.add_option("--rate", options.packets_a_second, "Packets a second; 50000 by default")
        ->check(CLI::Range(100, 1'000'000));
  }
  {
    auto [app, options] =
        add_crowd("phones", "Lost readings and late notes with a room of phones", bench_phones_command);
    app.add_option("--phones", options.phones, "50 by default")->check(CLI::Range(1, 200));
  }
}

}  // namespace tarrean::cli
