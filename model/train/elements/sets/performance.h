#pragma once

#include <vector>

#include "model/corpus/played_notes.h"

namespace tarrean {

/// A rhythm as it was played, in seconds.
struct PlayedOnsets {
  std::vector<double> onsets, strengths;
  std::vector<double> beats;  // empty where there is no pulse
};

/// Notes that start within `spread` seconds of the first of them are one onset, as they are for the detector.
PlayedOnsets performance_of(std::vector<PlayedNote> notes, std::vector<double> beats, double spread = 0.03);

}  // namespace tarrean
