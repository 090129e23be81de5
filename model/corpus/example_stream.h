#pragma once

#include <vector>

#include "model/corpus/corpus.h"
#include "model/words/example.h"
#include "model/words/random.h"

namespace tarrean {

/// Passages drawn at random by their shares and joined end to end, for ever. Only `training` is augmented.
class ExampleStream {
 public:
  /// `corpus` must outlive the stream, and hold words in `split`.
  ExampleStream(const Corpus& corpus, Split split, std::uint64_t seed);

  void append(std::size_t count, std::vector<Example>& examples);

 private:
  struct Choice {
    double weight_so_far;
    const Passage* passage;
    int style_slot;
  };

  void draw_passage();

  std::vector<Choice> choices_;
  bool augment_;
  Random random_;
  ExampleMaker maker_;
  std::vector<SetWord> words_;
  std::size_t next_ = 0;
};

}  // namespace tarrean
