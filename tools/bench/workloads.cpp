#include "tools/bench/workloads.h"

#include <fmt/format.h>

namespace tarrean {
namespace {

constexpr std::string_view steered_by_a_heart = R"(
input.strap = { kind = "heart_rate", simulate = true }
map = [{ from = "strap.heart_rate", to = "energy", in = [50, 130] }]
)";

constexpr std::string_view chosen_instruments = R"(
part.lead = { instrument = "choir pad", pan = -0.4 }
part.second = { instrument = "harp", pan = 0.4 }
part.chords = { instrument = "electric piano", brightness = 0.8 }
part.pad.instrument = "string pad"
part.bass.instrument = "bowed bass"
)";

std::string hearts_with_voices(int count) {
  std::string lines;
  for (int voice = 0; voice < count; ++voice) {
    lines += fmt::format(
        "input.heart{0} = {{ kind = 'ecg', simulate = true }}\n"
        "voice.own{0} = {{ from = 'heart{0}.beat', instrument = 'vibes', pitch = 'melody' }}\n",
        voice);
  }
  return lines;
}

}  // namespace

std::string chained_signals(int count, std::string_view source) {
  std::string lines, before = "0";
  for (int signal = 1; signal <= count; ++signal) {
    const std::string name = signal == count ? "worked" : fmt::format("stage{}", signal);
    lines += fmt::format(
        "signal.{0}.expr = 'max({1}, 0.001 * min({2}, abs(change({1}, 5s)) + mean({1}, 30s) - "
        "resting({1})))'\n",
        name, source, before);
    before = name;
  }
  return lines;
}

std::vector<Workload> workloads(int scale) {
  const auto in_style = [](std::string_view style, std::string_view lines = "") {
    return fmt::format("music.style = '{}'{}{}", style, steered_by_a_heart, lines);
  };
  const std::string minutes = fmt::format("{} min", scale);
  const int signals = 6 * scale;
  return {{"ambient", minutes + " of ambient", in_style("ambient"), 60 * scale},
          {"dance", minutes + " of dance", in_style("dance"), 60 * scale},
          {"instruments", minutes + " with 5 instruments", in_style("band", chosen_instruments), 60 * scale},
          {"signals", fmt::format("1 min with {} signals", signals),
           in_style("ambient", chained_signals(signals, "strap.heart_rate")), 60},
          {"voices", fmt::format("1 min with {} ECG voices", scale),
           in_style("ambient", hearts_with_voices(scale)), 60}};
}

}  // namespace tarrean
