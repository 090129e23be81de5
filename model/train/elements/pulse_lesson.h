#pragma once

#include "model/train/elements/sets/rhythms.h"
#include "model/train/lesson.h"

namespace tarrean {

/// PulseNetwork in LibTorch: from inputs [onsets, batch, input_count] to its outputs.
Tensors first_pulse_weights(std::uint64_t seed);
at::Tensor pulse_outputs(const Parameters& parameters, const at::Tensor& inputs);

/// Teaches the pulse network the next interval and the beat, on performances that are made afresh for every
/// step from drumming, scores and simulated taps.
class PulseLesson final : public Lesson {
 public:
  /// With `oscillators` off their inputs stay zero, which shows what they are worth.
  PulseLesson(BySplit<Rhythm> drumming, BySplit<Rhythm> scores, bool oscillators, std::uint64_t seed);

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override;
  Loss assess(const Parameters& parameters) override;
  std::string encode(const Tensors& weights) const override;

 private:
  BatchLoss batch_loss(const Parameters& parameters, Split split, std::uint64_t seed) const;

  BySplit<Rhythm> drumming_, scores_;
  bool oscillators_;
  std::uint64_t seed_;
};

}  // namespace tarrean
