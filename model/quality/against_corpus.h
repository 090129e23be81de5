#pragma once

#include "model/compose/style.h"
#include "model/corpus/corpus.h"
#include "model/quality/copying.h"
#include "model/quality/take.h"

namespace tarrean {

/// Knows every passage that any style trained on.
CopyFinder training_copy_finder(const Corpus& corpus);

/// A style's music that training never saw, joined into stretches of 64 bars: the test split, or for a corpus
/// too small to have one, the validation split.
std::vector<Take> held_out_takes(const Corpus& corpus, const Style& style);

struct HeldOutBits {
  double network = 0;
  double ngram = 0;  // 0 for the melody networks, which read no words
};
/// Bits a note on the same held-out music.
HeldOutBits held_out_bits(const Corpus& corpus, const Style& style);

}  // namespace tarrean
