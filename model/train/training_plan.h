#pragma once

#include <cstdint>
#include <filesystem>

#include "model/host/device.h"

namespace tarrean {

/// How long, where and into which file a model trains.
struct TrainingPlan {
  std::filesystem::path output;  // empty: nothing is written, and a run cannot resume

  // The run ends at the first of these budgets that it reaches. 0 sets none; at least one is set.
  double seconds = 0;
  double cpu_seconds = 0;  // of the whole process
  double passes = 0;
  int steps = 0;  // alone, it gives the same weights however busy the machine is

  double pace = 1;      // scales the learning rates
  double dropout = 0;   // this and the next two are for styles
  bool adapts = false;  // the first weights have been trained
  int lanes = 0;        // of 128 words in a step; 0: as suits the music and the device
  int threads = 1;
  Device device = Device::cpu;
  std::uint64_t seed = 0;
  bool force = false;  // replace the output, and start afresh where the checkpoint is another job's
  bool quiet = false;  // no progress on standard error

  bool has_budget() const { return seconds > 0 || cpu_seconds > 0 || passes > 0 || steps > 0; }
  std::filesystem::path checkpoint_path() const { return output.string() + ".checkpoint"; }
};

}  // namespace tarrean
