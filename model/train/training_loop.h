#pragma once

#include "model/train/checkpoint.h"
#include "model/train/training_plan.h"

namespace tarrean {

class Lesson;

struct Trained {
  Tensors weights;  // those that were kept for their held-out loss
  Progress progress;
  double items = 0;  // learned from
};

/// Call before reading the data. Throws UserError when the output cannot be written or the device is missing.
void check_plan(const TrainingPlan& plan);

/// The loop that trains every model: from the lesson's first weights, or from the checkpoint of a run that
/// was cut short. The output always holds the weights with the best held-out loss so far, or later ones
/// within the lesson's leeway. Throws UserError.
Trained run_training(Lesson& lesson, const TrainingPlan& plan);

}  // namespace tarrean
