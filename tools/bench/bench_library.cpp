#include <fmt/format.h>

#include "runtime/library/tarrean.h"
#include "tools/bench/bench_hosts.h"
#include "tools/bench/figure.h"
#include "tools/bench/json.h"
#include "tools/bench/measurements.h"
#include "tools/bench/workloads.h"
#include "tools/rigs/process_usage.h"

namespace tarrean {
namespace {

constexpr int hosted_rate = 48'000, hosted_frames = 960;  // 20 ms

void require_success(tarrean_result result) {
  if (result != TARREAN_OK) throw std::runtime_error(tarrean_error());
}

auto new_music(const std::string& configuration) {
  const tarrean_options options{configuration.c_str(), 1, hosted_rate, 0};
  tarrean_music* music = nullptr;
  require_success(tarrean_create(&options, &music));
  return std::unique_ptr<tarrean_music, decltype(&tarrean_destroy)>(music, tarrean_destroy);
}

Figure time_workload(const Workload& workload, int scale) {
  const double start = thread_seconds();
  const auto music = new_music(workload.configuration);
  std::vector<double> advances, fills;
  std::array<float, 2 * hosted_frames> sound;
  while (tarrean_sound_time(music.get()) < workload.seconds) {
    const double before = thread_seconds();
    require_success(tarrean_advance(music.get(), tarrean_sound_time(music.get()) + 0.1));
    const double between = thread_seconds();
    tarrean_fill(music.get(), &sound[0], &sound[1], hosted_frames, 2);
    advances.push_back(1e3 * (between - before));
    fills.push_back(1e3 * (thread_seconds() - between));
  }
  return {fmt::format("{}_{}x_s", workload.key, scale),
          workload.title,
          thread_seconds() - start,
          "s",
          std::nullopt,
          fmt::format("longest advance {:.2f} ms, and fill {:.2f}", percentile(advances, 100),
                      percentile(fills, 100))};
}

void list_workloads() {
  boost::json::object listed;
  for (const int scale : {1, 10}) {
    for (const Workload& workload : workloads(scale))
      listed[workload.title] = {{"configuration", workload.configuration}, {"seconds", workload.seconds}};
  }
  print_json(listed);
}

}  // namespace

void bench_library_command(const BenchLibraryOptions& options) {
  if (options.list) return list_workloads();
  std::vector<Figure> figures;
  for (const auto& [key, title] : {std::pair{"first_create_ms", "The first tarrean_create"},
                                   {"later_create_ms", "A later one, which shares its network"}}) {
    const double start = thread_seconds();
    const auto music = new_music("");
    figures.push_back({key, title, 1e3 * (thread_seconds() - start), "ms"});
  }
  for (const int scale : {1, 10}) {
    for (const Workload& workload : workloads(scale)) figures.push_back(time_workload(workload, scale));
  }
  print_figures(figures, options.json);
}

}  // namespace tarrean
