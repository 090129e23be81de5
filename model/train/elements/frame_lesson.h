#pragma once

#include "model/train/elements/sets/field.h"
#include "model/train/lesson.h"

namespace tarrean {

/// The paper's onset predictor: an LSTM that sees nothing but the oscillators, frame by frame. One output is
/// the paper's, an onset in the next frame. The other is an onset `prediction_lead` later.
class FrameLesson final : public Lesson {
 public:
  enum Output { next_frame, ahead, output_count };

  /// The excerpts must outlive it.
  FrameLesson(const BySplit<RungExcerpt>& excerpts, bool mean_field, std::uint64_t seed);

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override;
  Loss assess(const Parameters& parameters) override;

  /// For each output, and each excerpt of the split, the probability in each frame.
  std::array<std::vector<std::vector<float>>, output_count> activations(const Tensors& weights,
                                                                        Split split) const;

 private:
  struct Stretch {
    std::size_t excerpt = 0;
    int first = 0;
  };
  std::vector<Stretch> whole_excerpts(Split split) const;
  at::Tensor logits_of(const Parameters& parameters, Split split, std::span<const Stretch> stretches,
                       int frames) const;
  BatchLoss loss_of(const Parameters& parameters, Split split, std::span<const Stretch> stretches,
                    int frames) const;

  const BySplit<RungExcerpt>& excerpts_;
  bool mean_field_;
  std::uint64_t seed_;
};

/// The paper's peak picking: a peak counts when it has risen by `least_rise` since the trough before it.
std::vector<double> predicted_onsets(std::span<const float> activation, FrameLesson::Output output,
                                     double least_rise);

}  // namespace tarrean
