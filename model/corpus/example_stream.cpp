#include "model/corpus/example_stream.h"

#include <algorithm>

#include "model/corpus/augment.h"
#include "model/corpus/labels.h"

namespace tarrean {

ExampleStream::ExampleStream(const Corpus& corpus, Split split, std::uint64_t seed)
    : augment_(split == training), random_(seed) {
  double weight = 0;
  for (const Selection& selection : corpus.selections) {
    // A selection that is all held out has no share, yet may be all that there is to assess.
    const double a_word =
        (selection.share + 1e-9) / double(std::max<std::size_t>(1, selection.word_count(split)));
    for (const Passage& passage : selection.passages[split]) {
      // Augmenting plays only a part of a long passage, which must come up the more often.
      const double parts = augment_ ? std::max(1.0, double(passage.bars.size()) / most_augmented_bars) : 1;
      choices_.push_back({weight += a_word * parts, &passage, selection.style_slot});
    }
  }
}

void ExampleStream::draw_passage() {
  const double draw = random_.between(0, choices_.back().weight_so_far);
  const Choice& choice = *std::ranges::lower_bound(choices_, draw, {}, &Choice::weight_so_far);
  const Passage passage = augment_ ? augmented(*choice.passage, random_) : *choice.passage;
  words_ = words_of(passage, label_bars(passage, choice.style_slot));
  next_ = 0;
}

void ExampleStream::append(std::size_t count, std::vector<Example>& examples) {
  for (std::size_t i = 0; i < count; ++i) {
    if (next_ == words_.size()) draw_passage();
    examples.push_back(maker_.next(words_[next_++]));
  }
}

}  // namespace tarrean
