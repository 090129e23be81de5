#include "tools/endurance/bench_endurance.h"

#include <fmt/core.h>

#include <csignal>

#include "base/platform/hand_over.h"
#include "base/platform/status_line.h"
#include "base/text.h"
#include "runtime/cli/commands/music_options.h"
#include "runtime/core/sequencer.h"
#include "tools/bench/figure.h"
#include "tools/bench/measurements.h"
#include "tools/endurance/endurance.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

Progress progress_on(StatusLine& line) {
  return [&line](double part) {
    if (line.due()) line.show(fmt::format("{:.0f}%", 100 * part));
  };
}

std::vector<Figure> endurance_figures(const Endurance& run) {
  return {{"days", "Simulated", to_seconds(run.length) / 86'400, "days"},
          {"notes", "Notes", double(run.notes), ""},
          {"stuck_notes", "Stuck notes", double(run.stuck_notes), "", 0},
          {"longest_note_s", "Longest note", to_seconds(run.longest_note), "s"},
          {"drift_ns", "Drift from the tempo map, worst", double(run.drift.count()), "ns", 0},
          {"heap_growth_kb", "Growth of the heap once it has settled", double(run.heap_growth) / 1000, "kB",
           100}};
}

void warn_without_priority(bool real_time) {
  if (!real_time)
    fmt::print(stderr, "Real-time priority was refused; docs/timing.md says how to grant it.\n");
}

std::atomic<bool> interrupted = false;

/// It takes many minutes, so Ctrl-C gives the figures of the days so far.
void bench_playing(const BenchSimulatedOptions& options, const char* usual_length, const char* hours) {
  const Duration length = parse_playing_time(options.duration.empty() ? usual_length : options.duration);
  std::signal(SIGINT, [](int) { interrupted = true; });
  StatusLine line;
  const Endurance run = simulate_playing(length, 9min, options.seed, progress_on(line), hours, interrupted);
  line.say(fmt::format("{} faults", run.faults));
  for (const std::string& failure : run.failures) line.say("not survived: " + failure);
  std::vector<Figure> figures = endurance_figures(run);
  figures.push_back({"faults", "Faults", double(run.faults), ""});
  figures.push_back({"faults_not_survived", "Faults not survived", double(run.failures.size()), "", 0});
  figures.push_back({"latest_note_ms", "Latest note after a stall", 1000 * to_seconds(run.latest_note), "ms",
                     1000 * to_seconds(Sequencer::latest_note)});
  print_figures(figures, options.json);
}

}  // namespace

void bench_week_command(const BenchSimulatedOptions& options) { bench_playing(options, "7d", "00:00-24:00"); }
void bench_month_command(const BenchSimulatedOptions& options) {
  bench_playing(options, "30d", "10:00-18:00");
}

void bench_year_command(const BenchSimulatedOptions& options) {
  const Duration length = parse_playing_time(options.duration.empty() ? "366d" : options.duration);
  StatusLine line;
  const Endurance run = simulate_sequencing(length, options.seed, progress_on(line));
  line.say(fmt::format("{} notes", run.notes));
  print_figures(endurance_figures(run), options.json);
}

void bench_faults_command(const BenchFaultsOptions& options) {
  StatusLine line;
  const FaultTrial trial =
      inject_faults(program_beside("tarrean"), options.count, options.seed, progress_on(line));
  line.say(fmt::format("{} faults", options.count));
  for (const std::string& failure : trial.failures) fmt::print(stderr, "not survived: {}\n", failure);
  std::vector<Figure> figures{
      {"faults", "Faults", double(options.count), ""},
      {"faults_not_survived", "Faults not survived", double(trial.failures.size()), "", 0},
      {"notes", "Notes", double(trial.notes), ""},
      {"stuck_notes", "Stuck notes", double(trial.stuck_notes), "", 0},
      {"log_lines", "Longest log of one player", double(trial.most_log_lines), "lines"}};
  for (const auto& [fault, seconds] : trial.recoveries) {
    std::string key = lower_case(fault) + "_s";
    std::ranges::replace(key, ' ', '_');
    figures.push_back({key, "Recovery, worst: " + fault, percentile(seconds, 100), "s", 2, spread(seconds)});
  }
  print_figures(figures, options.json);
}

void bench_reload_command(const BenchReloadOptions& options) {
  const ReloadTimes run = measure_reloads(options.count);
  warn_without_priority(run.real_time);
  const auto median = [](const char* key, const char* title, const std::vector<double>& times) {
    return Figure{key, title, percentile(times, 50), "ms", std::nullopt, spread(times)};
  };
  print_figures({median("asked_to_heard_ms", "From asking until it is heard, median", run.asked_to_heard),
                 median("saved_to_heard_ms", "From saving until it is heard, median", run.saved_to_heard),
                 median("changeover_ms", "Pause for the sensors, median", run.changeover),
                 {"note_lateness_p99_ms", "Note lateness meanwhile, p99", percentile(run.note_lateness, 99),
                  "ms", 1, spread(run.note_lateness)},
                 {"notes_left_out", "Notes left out", double(run.dropped_notes), "", 0}},
                options.json);
}

void bench_hour_command(const BenchHourOptions& options) {
  const Duration length = parse_playing_time(options.duration);
  std::vector<double> loads;
  std::vector<std::jthread> helpers;
  for (unsigned thread = 0; thread < options.load; ++thread) {
    helpers.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
  }
  helpers.emplace_back([&loads](const std::stop_token& stop) {
    for (double load = 0; !stop.stop_requested(); std::this_thread::sleep_for(1s)) {
      if (getloadavg(&load, 1) == 1) loads.push_back(load);
    }
  });
  const Punctuality run = measure_punctuality(Priority::real_time, length);
  helpers.clear();
  warn_without_priority(run.real_time);
  print_figures(
      {{"load_average", "Load average, median", percentile(loads, 50), "", std::nullopt,
        fmt::format("least {:.1f}, on {} cores", percentile(loads, 0.001),
                    std::thread::hardware_concurrency())},
       {"note_lateness_p99_ms", "Note lateness, p99", percentile(run.note_lateness, 99), "ms", std::nullopt,
        spread(run.note_lateness)},
       {"note_lateness_p999_ms", "Note lateness, p99.9", percentile(run.note_lateness, 99.9), "ms"},
       {"note_lateness_worst_ms", "Note lateness, worst", percentile(run.note_lateness, 100), "ms"},
       {"notes_left_out", "Notes left out", double(run.dropped_notes), ""},
       {"packet_to_controller_p99_ms", "OSC packet to controller, p99",
        percentile(run.packet_to_controller, 99), "ms", std::nullopt, spread(run.packet_to_controller)}},
      options.json);
}

}  // namespace tarrean
