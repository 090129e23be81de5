#include "model/recurrent/cells.h"

#include <algorithm>

#include "base/user_error.h"
#include "model/engine/kernels.h"

namespace tarrean {
namespace {

Linear gate_layer(const Tensors& tensors, const std::string& name, std::string_view source, int layer) {
  return {tensors, fmt::format("{}.weight_{}_l{}", name, source, layer),
          fmt::format("{}.bias_{}_l{}", name, source, layer)};
}

}  // namespace

RecurrentCell::RecurrentCell(const Tensors& tensors, const std::string& name, int layer, int gates)
    : from_input_(gate_layer(tensors, name, "ih", layer)),
      from_hidden_(gate_layer(tensors, name, "hh", layer)) {
  if (units() % 32 != 0 || units() > most_units || from_input_.outputs() != gates * units() ||
      from_hidden_.outputs() != gates * units()) {
    throw UserError("\"{}\" needs {} gates of equal size, a multiple of 32 up to {}: train the model again",
                    name, gates, most_units);
  }
}

void GruCell::step(std::span<const float> input, std::span<float> hidden) const {
  const std::size_t count = units();
  float gates[Linear::most_width], recurrent[Linear::most_width];  // reset, keep, candidate
  from_input_.apply(input, gates);
  from_hidden_.apply(hidden, recurrent);
  float *const reset = gates, *const update = gates + count, *const candidate = gates + 2 * count;
  for (std::size_t i = 0; i < count; ++i) {
    reset[i] += recurrent[i];
    update[i] = -(update[i] + recurrent[count + i]);  // LibTorch's gate keeps the old state
  }
  kernels::sigmoid({gates, 2 * count});
  for (std::size_t i = 0; i < count; ++i) candidate[i] += reset[i] * recurrent[2 * count + i];
  kernels::blend(hidden.first(count), update, candidate);
}

void LstmCell::step(std::span<const float> input, std::span<float> hidden, std::span<float> memory) const {
  const std::size_t count = units();
  float gates[Linear::most_width], recurrent[Linear::most_width];  // admit, keep, candidate, show
  from_input_.apply(input, gates);
  from_hidden_.apply(hidden, recurrent);
  for (std::size_t i = 0; i < 4 * count; ++i) gates[i] += recurrent[i];
  float *const admit = gates, *const keep = gates + count, *const show = gates + 3 * count;
  kernels::sigmoid({gates, 2 * count});
  kernels::sigmoid({show, count});

  // From zero, `blend` gives gate × tanh(value).
  const auto gated_tanh = [&](const float* gate, const float* values) {
    std::fill_n(hidden.begin(), count, 0.0F);
    kernels::blend(hidden.first(count), gate, values);
  };
  gated_tanh(admit, gates + 2 * count);
  for (std::size_t i = 0; i < count; ++i) memory[i] = keep[i] * memory[i] + hidden[i];
  gated_tanh(show, memory.data());
}

}  // namespace tarrean
