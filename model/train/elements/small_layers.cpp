#include "model/train/elements/small_layers.h"

#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/rnn_tanh.h>

#include <cmath>

namespace tarrean {
namespace {

Tensor random_matrix(int outputs, int inputs, Random& random, double gain) {
  Tensor matrix{{outputs, inputs}, std::vector<float>(std::size_t(outputs) * inputs)};
  const double limit = gain * std::sqrt(3.0 / inputs);
  for (float& value : matrix.values) value = float(random.between(-limit, limit));
  return matrix;
}

Tensor zero_vector(int count) { return {{count}, std::vector<float>(count)}; }

}  // namespace

void add_linear(Tensors& weights, const std::string& name, int inputs, int outputs, Random& random,
                double gain) {
  weights[name + ".weight"] = random_matrix(outputs, inputs, random, gain);
  weights[name + ".bias"] = zero_vector(outputs);
}

at::Tensor apply_linear(const Parameters& parameters, const std::string& name, const at::Tensor& input) {
  return at::linear(input, parameters.at(name + ".weight"), parameters.at(name + ".bias"));
}

void add_recurrent(Tensors& weights, const std::string& name, Recurrence recurrence, int inputs, int units,
                   Random& random) {
  const int rows = recurrence == Recurrence::lstm ? 4 * units : units;
  weights[name + ".weight_ih_l0"] = random_matrix(rows, inputs, random, 1);
  weights[name + ".weight_hh_l0"] = random_matrix(rows, units, random, 0.6);
  weights[name + ".bias_ih_l0"] = zero_vector(rows);
  Tensor& bias = weights[name + ".bias_hh_l0"] = zero_vector(rows);
  // An LSTM starts out keeping its memory.
  if (recurrence == Recurrence::lstm) std::fill_n(bias.values.begin() + units, units, 1.0F);
}

at::Tensor apply_recurrent(const Parameters& parameters, const std::string& name, const at::Tensor& input) {
  std::vector<at::Tensor> weights;
  for (const char* part : {".weight_ih_l0", ".weight_hh_l0", ".bias_ih_l0", ".bias_hh_l0"}) {
    weights.push_back(parameters.at(name + part));
  }
  const std::int64_t units = weights[1].size(1);
  const at::Tensor zeros = input.new_zeros({1, input.size(1), units});
  const bool learning = weights[0].requires_grad();
  if (weights[1].size(0) == units)
    return std::get<0>(at::rnn_tanh(input, zeros, weights, true, 1, 0, learning, false, false));
  return std::get<0>(at::lstm(input, {zeros, zeros}, weights, true, 1, 0, learning, false, false));
}

Tensors one_layer_weights(Recurrence recurrence, int inputs, int units, int outputs, std::uint64_t seed) {
  Random random(seed);
  Tensors weights;
  add_recurrent(weights, "recurrent", recurrence, inputs, units, random);
  add_linear(weights, "heads.out", units, outputs, random, 0.3);
  return weights;
}

at::Tensor one_layer_logits(const Parameters& parameters, const at::Tensor& input) {
  return apply_linear(parameters, "heads.out", apply_recurrent(parameters, "recurrent", input));
}

}  // namespace tarrean
