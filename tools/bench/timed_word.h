#pragma once

#include "model/compose/word_sampler.h"

namespace tarrean {

/// The work whose time is given as that of one word.
inline void compose_word(WordSampler& sampler) {
  static const Allowed chords = grammar::between(0, size_of(Field::chord));
  // Untrained weights would end every other word's beat, and a note has more fields to sample.
  const auto note = sampler.draw_note({.parts = Parts().set(), .must_play = true});
  sampler.play(note ? *note : sampler.draw_beat({}, 120, chords), {});
}

}  // namespace tarrean
