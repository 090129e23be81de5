#pragma once

#include "model/train/parameters.h"

namespace tarrean {

struct Optimiser {
  /// Muon (Jordan et al., 2024) takes the matrices, but for those named `heads.*` or `*.table`. Adam takes
  /// the rest, or everything when this is 0.
  double muon_rate = 0.012;
  double adam_rate = 0.004;
  double table_rate = 0.012;   // Adam's, for `*.table`
  double weight_decay = 0.02;  // of matrices, times their rate
  double clip = 1;             // the largest norm of all gradients together
  bool scheduled = true;       // a warm-up, a plateau and a descent; otherwise the rates stay as they are

  static Optimiser adam(double rate) { return {0, rate, rate, 0}; }

  /// `state` starts empty. `step` counts from 1. `pace` scales the rates.
  void update(Parameters& parameters, const Parameters& gradients, Parameters& state, std::int64_t step,
              double pace, int threads) const;
};

}  // namespace tarrean
