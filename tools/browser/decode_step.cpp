// `bench decode`'s word, for decode.js to time in a browser.

#include "tools/bench/timed_word.h"

namespace tarrean {
namespace {
std::optional<WordSampler> timed_sampler;
}

/// With random weights. Its memory is filled first.
extern "C" [[gnu::used]] void begin_words(int layers, int width, int heads, int window) {
  const NetworkSizes sizes{layers, width, heads, window};
  timed_sampler.emplace(std::make_shared<const EngineWeights>(sizes, initial_weights(sizes, 1)), 1);
  for (int word = 0; word < window; ++word) compose_word(*timed_sampler);
}

extern "C" [[gnu::used]] void next_word() { compose_word(timed_sampler.value()); }

}  // namespace tarrean
