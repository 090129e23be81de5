#pragma once

#include "model/train/loss.h"
#include "model/train/optimiser.h"

namespace tarrean {

/// A loss that gradients can flow back from.
struct BatchLoss {
  at::Tensor nats;   // a scalar: the sum, not the mean
  double count = 0;  // of the notes, frames or bars that it sums over
};

/// A network and its data: all that `run_training` needs to know of a model. The loop owns the weights and
/// hands them in; inputs go to `device_of(parameters)`.
class Lesson {
 public:
  struct Outline {
    std::string job;  // the data and the sizes in words, so that another job's checkpoint is not resumed
    Tensors first_weights;
    Optimiser optimiser;
    int pieces = 1;                // parts of a batch, which threads share out
    std::string item = "word";     // what speed and passes are counted in
    double items_a_step = 1;       // over all pieces
    double items_a_pass = 1;       // in the training data
    std::string counted = "note";  // what `count` counts
    int assessments = 20;
    /// Later weights are kept although they give back this share of the fall in held-out loss.
    double leeway = 0;
    bool any_type = false;  // whether its loss also takes weights in bfloat16; `*.table` stays float32
  };

  explicit Lesson(Outline given) : outline(std::move(given)) {}
  virtual ~Lesson() = default;

  /// The loss of one piece of a batch. Different pieces are asked for at once, from different threads. `step`
  /// counts from 1, and starts later in a resumed run: seed the draw of the batch from it.
  virtual BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) = 0;

  /// The held-out loss, always of the same data. Gradients are off.
  virtual Loss assess(const Parameters& parameters) = 0;

  /// The bytes of the output file. Only a lesson whose plan has an output needs it.
  virtual std::string encode(const Tensors& /*weights*/) const { return {}; }

  const Outline outline;
};

}  // namespace tarrean
