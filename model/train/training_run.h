#pragma once

#include <filesystem>

#include "model/corpus/corpus.h"

namespace tarrean {

struct TrainingPlan {
  std::filesystem::path output;
  double seconds = 0;  // the run ends at this time or after so many passes, whichever comes first
  double passes = 0;
  double pace = 1;  // scales the learning rates
  int threads = 1;
  std::uint64_t seed = 0;
  bool force = false;  // start afresh where the checkpoint is another job's
};

std::filesystem::path checkpoint_path(const std::filesystem::path& output);

/// What a checkpoint must share with a run for the run to resume from it.
std::string describe_job(const ModelFile& model, const Corpus& corpus);

/// Trains `model` from its present weights, or from the checkpoint of a run that was cut short. The output
/// always holds the weights with the best held-out loss so far. Reports on standard error.
void run_training(ModelFile model, const Corpus& corpus, const TrainingPlan& plan);

}  // namespace tarrean
