#pragma once

#include <string>

#include "model/words/random.h"

namespace tarrean {

/// Sixteen bars of seeded melody in ABC: 3/4, C major, 132 quarter notes a minute.
inline std::string abc_tune(std::uint64_t seed) {
  Random random(seed);
  std::string text = "X:1\nM:3/4\nL:1/4\nQ:1/4=132\nK:C\n";
  for (int note = 1; note <= 48; ++note) {
    text += random.pick(std::string_view("CEGcCEGDFAB"));
    if (note % 3 == 0) text += '|';
  }
  return text + '\n';
}

}  // namespace tarrean
