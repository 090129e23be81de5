#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tarrean::synth {

/// Rounds each sample to the nearest, and clips it at full scale. Only a stem can pass that, where the other
/// parts cancel it in the mix.
std::vector<std::int16_t> sixteen_bits(std::span<const float> samples);

}  // namespace tarrean::synth
