#include "model/train/optimiser.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include <cmath>

#include "base/parallel.h"
#include "model/train/backend.h"

namespace tarrean {
namespace {

/// Brings every singular value near 1, by five Newton-Schulz steps. Each multiplies the matrix by a
/// polynomial of its Gram matrix, so they are taken on that, which is smaller, and their product is applied
/// once.
at::Tensor orthogonalised(const at::Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalised(matrix.t()).t();
  const at::Tensor x = matrix / (matrix.norm() + 1e-12);
  at::Tensor gram = x.mm(x.t()), product;
  for (int step = 1;; ++step) {
    const at::Tensor factor = gram.addmm(gram, gram, -4.7750, 2.0315);
    factor.diagonal().add_(3.4445);
    product = step == 1 ? factor : factor.mm(product);
    if (step == 5) return product.mm(x);
    gram = factor.mm(gram).mm(factor);
  }
}

/// `matrix` is so many matrices, one above the other.
void muon_step(at::Tensor& matrix, int parts, const at::Tensor& gradient, at::Tensor& momentum, double rate,
               double weight_decay) {
  momentum.mul_(0.93).add_(gradient, 0.07);
  const auto directions = gradient.mul(0.07).add_(momentum, 0.93).chunk(parts);
  const auto matrices = matrix.mul_(1 - rate * weight_decay).chunk(parts);
  const double tallness = std::max(1.0, double(matrices[0].size(0)) / double(matrix.size(1)));
  for (int part = 0; part < parts; ++part)
    matrices[part].add_(orthogonalised(directions[part]), -rate * std::sqrt(tallness));
}

void adam_step(at::Tensor& values, const at::Tensor& gradient, at::Tensor& mean, at::Tensor& square,
               double step, double rate, double weight_decay) {
  constexpr double keep_mean = 0.9, keep_square = 0.99;
  mean.mul_(keep_mean).add_(gradient, 1 - keep_mean);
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
      return muon_step(parameters.at(name), name.ends_with(".gates") ? 2 : 1, gradient,
                       state.at("mean." + name), pace * muon_rate, weight_decay);
    adam_step(parameters.at(name), gradient, state.at("mean." + name), state.at("square." + name),
              double(step), pace * (name.ends_with(".table") ? table_rate : adam_rate), weight_decay);
  });
}

}  // namespace tarrean
