#pragma once

#include "runtime/synth/synthesiser.h"

// These take all of a synthesiser's `stem_outputs` in turn, and return left and right in turn.

namespace tarrean::synth {

std::vector<float> mix_of_stems(std::span<const float> samples);
std::vector<float> stem_of(std::span<const float> samples, std::bitset<channel_count> channels);

}  // namespace tarrean::synth
