#pragma once

#include "model/pulse/pulse_network.h"
#include "model/train/elements/sets/performance.h"

namespace tarrean {

/// Times in order, each told at least 60 ms before it.
struct Foreseen {
  std::vector<double> onsets, beats;
};

/// What `tarrean` itself would say until the last onset.
Foreseen foreseen_by_tracker(const PulseNetwork& network, const PlayedOnsets& played);

/// The baseline: each onset foretells another after the same interval, or after the lead if that is longer.
Foreseen foreseen_by_repeating(const PlayedOnsets& played);

}  // namespace tarrean
