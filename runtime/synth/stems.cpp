#include "runtime/synth/stems.h"

#include <bit>

namespace tarrean::synth {
namespace {

/// The sum of the pairs of outputs that are set in `pairs`.
std::vector<float> sum_of_pairs(std::span<const float> samples, std::uint32_t pairs) {
  constexpr int count = Synthesiser::stem_outputs;
  std::vector<float> sum(samples.size() / count * 2);
  for (; pairs != 0; pairs &= pairs - 1) {
    const std::size_t left = 2 * std::countr_zero(pairs);
    for (std::size_t frame = 0; frame < sum.size() / 2; ++frame) {
      sum[2 * frame] += samples[frame * count + left];
      sum[2 * frame + 1] += samples[frame * count + left + 1];
    }
  }
  return sum;
}

}  // namespace

std::vector<float> mix_of_stems(std::span<const float> samples) { return sum_of_pairs(samples, 1); }

std::vector<float> stem_of(std::span<const float> samples, std::bitset<channel_count> channels) {
  return sum_of_pairs(samples, std::uint32_t(channels.to_ulong() << 1));
}

}  // namespace tarrean::synth
