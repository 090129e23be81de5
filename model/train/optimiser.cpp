#include "model/train/optimiser.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include <cmath>

#include "base/parallel.h"
#include "model/train/backend.h"

namespace tarrean {
namespace {

/// Brings every singular value near 1, by Newton-Schulz iteration.
at::Tensor orthogonalised(const at::Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalised(matrix.t()).t();
  at::Tensor x = matrix / (matrix.norm() + 1e-12);
  for (int i = 0; i < 5; ++i) {
    const at::Tensor gram = x.mm(x.t());
    x = x.addmm(gram.addmm(gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return x;
}

void muon_step(at::Tensor& matrix, const at::Tensor& gradient, at::Tensor& momentum, double rate,
               double weight_decay) {
  momentum.lerp_(gradient, 0.07);
  const double tallness = std::max(1.0, double(matrix.size(0)) / double(matrix.size(1)));
  matrix.mul_(1 - rate * weight_decay)
      .add_(orthogonalised(gradient.lerp(momentum, 0.93)), -rate * std::sqrt(tallness));
}

void adam_step(at::Tensor& values, const at::Tensor& gradient, at::Tensor& mean, at::Tensor& square,
               double step, double rate, double weight_decay) {
  constexpr double keep_mean = 0.9, keep_square = 0.99;
  mean.lerp_(gradient, 1 - keep_mean);
  square.mul_(keep_square).addcmul_(gradient, gradient, 1 - keep_square);
  const double warm = std::sqrt(1 - std::pow(keep_square, step)) / (1 - std::pow(keep_mean, step));
  values.mul_(1 - rate * weight_decay * (values.dim() == 2))
      .addcdiv_(mean, square.sqrt().add_(1e-7), -rate * warm);
}

}  // namespace

void Optimiser::update(Parameters& parameters, const Parameters& gradients, Parameters& state,
                       std::int64_t step, double pace, int threads) const {
  const auto uses_muon = [&](const std::string& name) {
    return muon_rate > 0 && parameters.at(name).dim() == 2 && !name.starts_with("heads.") &&
           !name.ends_with(".table");
  };
  std::vector<at::Tensor> norms;
  std::vector<std::string> names;
  for (const auto& [name, gradient] : gradients) {
    norms.push_back(gradient.flatten().dot(gradient.flatten()));
    names.push_back(name);
    if (state.contains("mean." + name)) continue;
    state["mean." + name] = gradient.new_zeros(gradient.sizes());
    if (!uses_muon(name)) state["square." + name] = gradient.new_zeros(gradient.sizes());
  }
  if (norms.empty()) return;
  const auto squares = at::stack(norms).sum().item<double>();
  if (!std::isfinite(squares)) return;
  const double scale = std::min(1.0, clip / std::sqrt(squares));
  for_each_in_parallel(names.size(), threads, [&](std::size_t i, int) {
    prepare_torch();
    const std::string& name = names[i];
    const at::Tensor gradient = gradients.at(name) * scale;
    if (uses_muon(name))
      return muon_step(parameters.at(name), gradient, state.at("mean." + name), pace * muon_rate,
                       weight_decay);
    adam_step(parameters.at(name), gradient, state.at("mean." + name), state.at("square." + name),
              double(step), pace * (name.ends_with(".table") ? table_rate : adam_rate), weight_decay);
  });
}

}  // namespace tarrean
