#pragma once

#include <memory>
#include <vector>

#include "model/corpus/corpus.h"
#include "model/words/example.h"
#include "model/words/random.h"

namespace tarrean {

/// Passages drawn at random by their shares and joined end to end, for ever. Only `training` is augmented.
class ExampleStream {
 public:
  /// `corpus` must outlive the stream, and hold words in `split`, of the style if one is given.
  ExampleStream(const Corpus& corpus, Split split, std::uint64_t seed, std::optional<int> style_slot = {});

  /// Another stream of the same music, at less cost.
  ExampleStream with_seed(std::uint64_t seed) const;

  /// From now on, draws a `short_excerpt` of each passage.
  void keep_to_excerpts() { excerpts_ = true; }

  void fill(std::span<Example> examples);

 private:
  struct Choice {
    double weight_so_far;
    const Passage* passage;
    int style_slot;
  };

  void draw_passage();

  std::shared_ptr<const std::vector<Choice>> choices_;
  bool augment_;
  bool excerpts_ = false;
  Random random_;
  ExampleMaker maker_;
  std::vector<SetWord> words_;
  std::size_t next_ = 0;
};

}  // namespace tarrean
