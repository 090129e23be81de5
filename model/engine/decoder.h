#pragma once

#include <span>
#include <vector>

#include "model/engine/engine_weights.h"
#include "model/words/context.h"

namespace tarrean {

/// Runs the network one word at a time over a ring of past keys and values. Only the constructor allocates.
class Decoder {
 public:
  /// How far behind the newest word ever stepped the ring can be cut back.
  static constexpr int most_cut_back = 32;

  /// `weights` must outlive the decoder.
  explicit Decoder(const EngineWeights& weights);

  /// Takes in one word, and begins the next.
  void step(const Features& features);

  /// Forgets the last `words` steps. Step again before reading.
  void cut_back(int words);

  /// Starts the next word's fields afresh.
  void begin_word();

  /// The logits of `field`, given the fields read since the word began. Valid until the next call.
  std::span<const float> read(Field field, const Links& links);

 private:
  /// One head's memory, by slot of the ring.
  struct HeadCache {
    PackedMatrix keys;    // [slots, head width]
    PackedMatrix values;  // [head width, slots]
    std::vector<float> value_scales;
  };

  void attend(const EngineWeights::Layer& layer, int head, HeadCache& cache);
  void gate(const EngineWeights::Gate& gate);

  std::span<float> stream() { return std::span(joined_).first(width_); }
  float* sublayer() { return &joined_[width_]; }

  const EngineWeights& weights_;
  std::size_t width_;
  int slots_;
  int next_slot_ = 0;
  int behind_ = 0;                 // words cut back and not yet stepped over again
  std::vector<HeadCache> caches_;  // [layers, heads]

  std::vector<float> joined_;  // the stream, then a sublayer's output
  std::vector<float> wide_, mixed_, gates_, kept_, scores_, by_distance_, shared_, hidden_, logits_;
};

}  // namespace tarrean
