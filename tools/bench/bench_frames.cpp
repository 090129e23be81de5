#include "tools/bench/bench_frames.h"

#include "base/platform/hand_over.h"
#include "runtime/cli/commands/music_options.h"
#include "tools/bench/arrivals.h"
#include "tools/bench/figure.h"
#include "tools/bench/measurements.h"
#include "tools/rigs/jack_server.h"

namespace tarrean {

void bench_frames_command(const BenchFramesOptions& options) {
  using namespace std::chrono_literals;
  const Duration length = parse_playing_time(options.duration);
  const std::string program = options.program.empty() ? program_beside("tarrean").string() : options.program;
  std::optional<JackServer> jack(std::in_place, 500, 1024);
  const Arrivals calm = measure_arrivals(program, length, 0s),
                 stalled = measure_arrivals(program, length, 50ms);
  jack.emplace(500, 256);
  const std::vector<double> accents = measure_accent_arrivals(program, length);
  const auto error = [](const char* key, const char* title, const std::vector<double>& errors) {
    return Figure{key, title, percentile(errors, 99), "ms", 0.1, spread(errors)};
  };
  print_figures(
      {error("frame_error_p99_ms", "Error of a MIDI note's frame, p99", calm.midi_errors),
       error("frame_error_stalled_p99_ms", "The same, stalled for 50 ms each second", stalled.midi_errors),
       error("sound_error_p99_ms", "Error of a drum hit in the sound, p99", calm.sound_errors),
       error("sound_error_stalled_p99_ms", "The same, stalled", stalled.sound_errors),
       {"left_out_stalled", "Notes left out meanwhile", stalled.left_out, "", 0},
       {"accent_arrival_median_ms", "Tap to its note's frame, median", percentile(accents, 50), "ms",
        std::nullopt, "with a period of 5.33 ms"},
       {"accent_arrival_p99_ms", "The same, p99", percentile(accents, 99), "ms", std::nullopt,
        spread(accents)}},
      options.json);
}

}  // namespace tarrean
