#include "tools/bench/bench_decode.h"

#include <fmt/format.h>

#include <deque>
#include <tuple>

#include "base/platform/parallel.h"
#include "base/statistics.h"
#include "model/engine/cpu_engine.h"
#include "model/engine/huge_pages.h"
#include "model/host/batch.h"
#include "model/host/load.h"
#include "tools/bench/json.h"
#include "tools/bench/timed_word.h"
#include "tools/rigs/process_usage.h"

namespace tarrean {
namespace {

/// The median of `count` runs: this thread's time, if it does all the work, or else the wall clock's.
double median_milliseconds(int count, const std::function<void()>& work, int threads = 1) {
  const bool alone = chosen_device() == Device::cpu && threads == 1;
  const auto now = [=] { return 1e3 * (alone ? thread_seconds() : seconds_on(CLOCK_MONOTONIC)); };
  std::vector<double> times(count);
  for (double& time : times) {
    const double start = now();
    work();
    time = now() - start;
  }
  return median(times);
}

using SharedWeights = std::shared_ptr<const EngineWeights>;

double milliseconds_a_word(const SharedWeights& weights) {
  WordSampler sampler(weights, 1);
  for (int word = 0; word < weights->sizes.window; ++word) compose_word(sampler);
  return median_milliseconds(300, [&] { compose_word(sampler); });
}

/// As a network plays that fails the trial of narrow weights, which random ones pass.
double milliseconds_a_wide_word(const NetworkSizes& sizes) {
  return milliseconds_a_word(std::make_shared<const EngineWeights>(
      sizes, initial_weights(sizes, 1), new_cpu_engine(sizes, WeightFormat::wide)));
}

/// Fetches each cache line of so many bytes on huge pages, and does nothing with them. One sweep or two side
/// by side, whichever is faster.
double milliseconds_to_read(std::size_t bytes) {
  HugePages pages(bytes);
  const std::pmr::vector<char> memory(bytes, 1, pages.memory());
  const volatile char* first = memory.data();
  const auto one_sweep = [=] {
    for (std::size_t at = 0; at < bytes; at += 64) std::ignore = char(first[at]);
  };
  const auto two_sweeps = [=] {
    for (std::size_t at = 0; at < bytes / 2; at += 64) std::ignore = first[at] + first[bytes / 2 + at];
  };
  return std::min(median_milliseconds(100, one_sweep), median_milliseconds(100, two_sweeps));
}

// A step reads its whole ring whether or not that is full, so these are not filled first.
double milliseconds_a_batched_word(const SharedWeights& weights, int threads) {
  constexpr int rounds = 8;
  const std::size_t streams = best_batch_size();  // of each thread
  std::deque<WordSampler> samplers;
  while (samplers.size() < threads * streams) samplers.emplace_back(weights, samplers.size());
  std::vector<Batch> batches(threads);
  const auto play = [&](std::size_t batch, int) {
    for (int round = 0; round < rounds; ++round)
      batches[batch].run(streams, [&](std::size_t i) { compose_word(samplers[batch * streams + i]); });
  };
  const auto play_all = [&] { for_each_in_parallel(threads, threads, play); };
  return median_milliseconds(7, play_all, threads) / double(rounds * samplers.size());
}

/// `measure` returns a size's figures as JSON, and as words.
void for_each_size(
    const BenchDecodeOptions& options,
    const std::function<std::pair<boost::json::object, std::string>(const SharedWeights&)>& measure) {
  boost::json::object entries;
  for (const std::string_view name : {"small", "shipped", "medium", "paper"}) {
    if (!options.size.empty() && name != options.size) continue;
    const NetworkSizes sizes = name == "shipped" ? read_model({}).sizes : named_sizes(name);
    const auto weights = std::make_shared<const EngineWeights>(sizes, initial_weights(sizes, 1));
    const auto [members, words] = measure(weights);
    entries[name] = members;
    if (!options.json)
      fmt::print("  {:<8}{:2} × {}  {}  ({})\n", name, sizes.layers, sizes.width, words,
                 weights->engine->description());
  }
  if (options.json) print_json(entries);
}

}  // namespace

void bench_decode_command(const BenchDecodeOptions& options) {
  if (!options.json) fmt::print("One word on one thread, full memory, sampling included\n");
  for_each_size(options, [](const SharedWeights& weights) {
    const double ms = milliseconds_a_word(weights);
    const auto& [layers, width, heads, window] = weights->sizes;
    boost::json::object members{
        {"ms", ms}, {"layers", layers}, {"width", width}, {"heads", heads}, {"window", window}};
    std::string words = fmt::format("{:7.3f} ms", ms);
    if (const std::size_t bytes = weights->engine->bytes_in_host_memory()) {
      const double reading = milliseconds_to_read(bytes);
      members["reading_ms"] = reading;
      words += fmt::format("; reading its {:4.1f} MB of weights alone takes {:.3f}", 1e-6 * double(bytes),
                           reading);
    }
    if (chosen_device() == Device::cpu && outgrows_cache(weights->sizes)) {
      const double wide = milliseconds_a_wide_word(weights->sizes);
      members["wide_ms"] = wide;
      words += fmt::format("; in 7 bits {:.3f}", wide);
    }
    return std::pair(members, words);
  });
}

void bench_batch_command(const BenchDecodeOptions& options) {
  if (!options.json)
    fmt::print("Words a second: one stream, {} × {} together; a 512-word theme stepped, primed\n",
               options.threads, best_batch_size());
  for_each_size(options, [&](const SharedWeights& weights) {
    const double alone = 1e3 / milliseconds_a_word(weights),
                 together = 1e3 / milliseconds_a_batched_word(weights, options.threads);
    Decoder decoder(*weights);
    const std::vector<Features> theme(512, Context().features({}));
    const double stepped = 1e3 / median_milliseconds(512, [&] { decoder.step(theme[0]); });
    const double primed = 512e3 / median_milliseconds(5, [&] { decoder.prime(theme); });
    return std::pair(boost::json::object{{"alone", std::lround(alone)},
                                         {"together", std::lround(together)},
                                         {"stepped", std::lround(stepped)},
                                         {"primed", std::lround(primed)}},
                     fmt::format("{:6.0f} {:6.0f} ({:.1f}×); {:6.0f} {:6.0f} ({:.1f}×)", alone, together,
                                 together / alone, stepped, primed, primed / stepped));
  });
}

}  // namespace tarrean
