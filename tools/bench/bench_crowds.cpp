#include "tools/bench/bench_crowds.h"

#include "runtime/cli/commands/music_options.h"
#include "tools/bench/crowds.h"

namespace tarrean {

void bench_class_command(const BenchCrowdOptions& options) {
  print_figures(measure_class(options.people, parse_playing_time(options.duration)), options.json);
}

void bench_streams_command(const BenchCrowdOptions& options) {
  print_figures(measure_streams(options.people, options.cores, parse_playing_time(options.duration)),
                options.json);
}

void bench_flood_command(const BenchCrowdOptions& options) {
  print_figures(measure_flood(options.packets_a_second, parse_playing_time(options.duration)), options.json);
}

void bench_phones_command(const BenchCrowdOptions& options) {
  print_figures(measure_phones(options.phones, parse_playing_time(options.duration)), options.json);
}

}  // namespace tarrean
