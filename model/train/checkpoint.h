#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>

#include "model/weights/network_layout.h"

namespace tarrean {

struct Progress {
  std::int64_t steps = 0;
  double seconds = 0;
  double best_bits = std::numeric_limits<double>::max();  // held out, a note
};

/// All that a run needs to go on after a kill.
struct Checkpoint {
  std::string job;  // describes the music and the network, so that another job is not resumed by mistake
  Progress progress;
  Tensors weights;
  Tensors optimiser_state;
};

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

/// Throws UserError.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace tarrean
