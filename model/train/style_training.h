#pragma once

#include "model/corpus/corpus.h"
#include "model/train/loss.h"
#include "model/train/training_loop.h"
#include "model/words/example.h"

namespace tarrean {

/// What a checkpoint must share with a run for the run to resume from it.
std::string describe_job(const ModelFile& model, const Corpus& corpus);

/// Trains `model` on the corpus, from its present weights.
Trained train_style(ModelFile model, const Corpus& corpus, const TrainingPlan& plan);

// Both are of one stream of words, from an empty memory, in float32.
Loss reference_loss(const NetworkSizes& sizes, const Tensors& weights, std::span<const Example> examples);
/// For each field, a row for each example whose word has it.
std::array<Tensor, field_count> reference_logits(const NetworkSizes& sizes, const Tensors& weights,
                                                 std::span<const Example> examples);

}  // namespace tarrean
