#pragma once

#include <span>
#include <string>

#include "model/recurrent/linear.h"

namespace tarrean {

/// One layer of a LibTorch GRU or LSTM, stepped by the engine's kernels. The caller owns the state, which
/// starts as zeros and may be copied to go back. A step never allocates.
class RecurrentCell {
 public:
  static constexpr int most_units = Linear::most_width / 4;

  int inputs() const { return from_input_.inputs(); }
  int units() const { return from_hidden_.inputs(); }

 protected:
  RecurrentCell(const Tensors& tensors, const std::string& name, int layer, int gates);

  Linear from_input_, from_hidden_;
};

class GruCell : public RecurrentCell {
 public:
  /// From NAME.weight_ih_lLAYER and its kin, as `torch::nn::GRU` names them. Throws UserError unless the
  /// units are a multiple of 32.
  GruCell(const Tensors& tensors, const std::string& name, int layer = 0)
      : RecurrentCell(tensors, name, layer, 3) {}

  /// `hidden` holds `units()` values, and is also the output.
  void step(std::span<const float> input, std::span<float> hidden) const;
};

class LstmCell : public RecurrentCell {
 public:
  /// As for GruCell, from `torch::nn::LSTM`.
  LstmCell(const Tensors& tensors, const std::string& name, int layer = 0)
      : RecurrentCell(tensors, name, layer, 4) {}

  /// `hidden` and `memory` hold `units()` values each. The first is also the output.
  void step(std::span<const float> input, std::span<float> hidden, std::span<float> memory) const;
};

}  // namespace tarrean
