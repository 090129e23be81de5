#include "model/corpus/example_stream.h"

#include <algorithm>

#include "model/corpus/augment.h"
#include "model/passage/labels.h"

namespace tarrean {

ExampleStream::ExampleStream(const Corpus& corpus, Split split, std::uint64_t seed,
                             std::optional<int> style_slot)
    : augment_(split == training), random_(seed) {
  std::vector<Choice> choices;
  double weight = 0;
  for (const Selection& selection : corpus.selections) {
    if (style_slot.value_or(selection.style_slot) != selection.style_slot) continue;
    // A selection that is all held out has no share, yet may be all that there is to assess.
    const double a_word =
        (selection.share + 1e-9) / double(std::max<std::size_t>(1, selection.word_count(split)));
    for (const Passage& passage : selection.passages[split]) {
      // Augmenting plays only a part of a long passage, which must come up the more often.
      const double parts = augment_ ? std::max(1.0, double(passage.bars.size()) / most_augmented_bars) : 1;
      choices.push_back({weight += a_word * parts, &passage, selection.style_slot});
    }
  }
  choices_ = std::make_shared<const std::vector<Choice>>(std::move(choices));
}

ExampleStream ExampleStream::with_seed(std::uint64_t seed) const {
  ExampleStream other = *this;
  other.random_ = Random(seed);
  return other;
}

void ExampleStream::draw_passage() {
  const double draw = random_.between(0, choices_->back().weight_so_far);
  const Choice& choice = *std::ranges::lower_bound(*choices_, draw, {}, &Choice::weight_so_far);
  Passage passage = augment_ ? augmented(*choice.passage, random_) : *choice.passage;
  if (excerpts_) passage = short_excerpt(passage, random_);
  std::vector<Conditions> labels = label_bars(passage, choice.style_slot);
  if (augment_) hide_some_labels(labels, random_);
  words_ = words_of(passage, labels);
  next_ = 0;
}

void ExampleStream::fill(std::span<Example> examples) {
  for (Example& example : examples) {
    if (next_ == words_.size()) draw_passage();
    example = maker_.next(words_[next_++]);
  }
}

}  // namespace tarrean
