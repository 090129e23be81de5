#pragma once

#include "model/train/elements/sets/tunes.h"
#include "model/train/elements/small_layers.h"
#include "model/train/lesson.h"

namespace tarrean {

/// Teaches one recurrent layer the triad of each span, from the melody up to the span's end.
class ChordLesson final : public Lesson {
 public:
  struct Variant {
    Recurrence recurrence = Recurrence::lstm;
    bool oscillators = false;  // adds `resonance_of` to the inputs
    bool cut_short = false;    // now and then hides the end of a span, as playing live does
  };

  /// The tunes must outlive it.
  ChordLesson(const BySplit<HarmonisedTune>& tunes, Variant variant, std::uint64_t seed);

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override;
  Loss assess(const Parameters& parameters) override;
  std::string encode(const Tensors& weights) const override;

  /// The likeliest triad of every span of the test's tunes, starting afresh every `window` spans.
  std::vector<int> predict(const Tensors& weights, int window) const;

 private:
  struct Window {
    std::size_t tune = 0, first = 0;
  };
  struct Batch {
    at::Tensor inputs, triads;
  };
  std::vector<Window> all_windows(Split split, int length) const;
  Batch batch_of(Split split, std::span<const Window> windows, int length, Random* cutter,
                 at::Device device) const;
  static BatchLoss loss_of(const Parameters& parameters, const Batch& batch);

  const BySplit<HarmonisedTune>& tunes_;
  Variant variant_;
  std::uint64_t seed_;
  std::vector<Window> starts_;             // of every whole window in training
  BySplit<std::vector<float>> resonance_;  // for each tune
};

}  // namespace tarrean
