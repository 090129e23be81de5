#pragma once

#include <span>
#include <vector>

#include "model/words/context.h"

namespace tarrean {

/// A word to predict, with all that the network is given to predict it from.
struct Example {
  Features features;
  std::array<Links, field_count> links;  // set for the type and for the fields that it uses
  Word word;
};

/// Turns a stream of words into examples, across the joins between passages.
class ExampleMaker {
 public:
  Example next(const SetWord& next);

 private:
  Context context_;
  Conditions conditions_;
};

}  // namespace tarrean
