#include "runtime/synth/sixteen_bits.h"

#include "runtime/synth/block.h"

namespace tarrean::synth {

std::vector<std::int16_t> sixteen_bits(std::span<const float> samples) {
  using ShortLanes = std::int16_t __attribute__((vector_size(8)));
  std::vector<std::int16_t> whole(samples.size());
  const auto round = [&](std::size_t first, std::size_t count) {
    Lanes lanes{};
    std::memcpy(&lanes, &samples[first], count * sizeof(float));
    const Lanes size = -larger(-magnitude(lanes), Lanes{} - 1) * INT16_MAX + 0.5F;
    const IntLanes rounded = __builtin_convertvector(lanes < 0 ? -size : size, IntLanes);
    const ShortLanes shorts = __builtin_convertvector(rounded, ShortLanes);
    std::memcpy(&whole[first], &shorts, count * sizeof(std::int16_t));
  };
  std::size_t first = 0;
  for (; first + lane_count <= samples.size(); first += lane_count) round(first, lane_count);
  for (; first < samples.size(); ++first) round(first, 1);
  return whole;
}

}  // namespace tarrean::synth
