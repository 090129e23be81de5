#include "runtime/commands/bench_decode.h"

#include <fmt/format.h>

#include <ctime>

#include "model/compose/word_sampler.h"
#include "model/engine/kernels.h"
#include "model/measure/statistics.h"

namespace tarrean {
namespace {

double thread_milliseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * double(time.tv_sec) + 1e-6 * double(time.tv_nsec);
}

/// The median over 300 words, once the memory is full.
double milliseconds_a_word(const NetworkSizes& sizes) {
  WordSampler sampler(std::make_shared<const EngineWeights>(sizes, initial_weights(sizes, 1)), 1);
  const Setting setting;
  const Allowed chords = grammar::between(0, size_of(Field::chord));
  std::vector<double> times;
  for (int word = 0; word < sizes.window + 300; ++word) {
    const double start = thread_milliseconds();
    // Untrained weights would end every other word's beat, and a note has more fields to sample.
    const auto note = sampler.draw_note({.parts = Parts().set(), .must_play = true});
    sampler.play(note ? *note : sampler.draw_beat(setting, 120, chords), setting.place);
    if (word >= sizes.window) times.push_back(thread_milliseconds() - start);
  }
  return median(times);
}

}  // namespace

void bench_decode_command(const BenchDecodeOptions& options) {
  if (!options.json)
    fmt::print("One word on one core ({}), full memory, sampling included\n", kernels::instruction_set());
  std::vector<std::string> entries;
  for (const std::string_view name : {"small", "medium", "paper"}) {
    const NetworkSizes sizes = named_sizes(name);
    const double ms = milliseconds_a_word(sizes);
    entries.push_back(fmt::format("\"{}\": {{\"ms\": {:.4f}}}", name, ms));
    if (!options.json)
      fmt::print("  {:<8}{:2} layers of {}  {:7.3f} ms\n", name, sizes.layers, sizes.width, ms);
  }
  if (options.json) fmt::print("{{{}}}\n", fmt::join(entries, ", "));
}

}  // namespace tarrean
