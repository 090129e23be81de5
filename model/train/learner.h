#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/weights/network_layout.h"
#include "model/words/example.h"

namespace tarrean {

/// Cross-entropy, summed over some words.
struct Loss {
  double nats = 0;
  double notes = 0;

  double bits_a_note() const;
  Loss& operator+=(const Loss& other);
};

/// Owns the weights while they learn, and keeps LibTorch's headers from the rest of the trainer.
class Learner {
 public:
  static constexpr int segment = 128;  // words of one lane in one step

  /// `optimiser_state` is empty at the start.
  Learner(const NetworkSizes& sizes, const Tensors& weights, const Tensors& optimiser_state, int threads);
  ~Learner();

  /// One update from [lanes, segment] examples. Each lane goes on from where the last call left it, and their
  /// number is even and never changes. `step` counts from 1; `pace` scales the learning rates.
  Loss learn(std::span<const Example> batch, std::int64_t step, double pace);

  /// Of one stream of words, from an empty memory.
  Loss assess(std::span<const Example> examples) const;

  /// The logits of each field, a row for each example whose word has it, from an empty memory.
  std::array<Tensor, field_count> logits(std::span<const Example> examples) const;

  Tensors weights() const;
  Tensors optimiser_state() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tarrean
