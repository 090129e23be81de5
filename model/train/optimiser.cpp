#include "model/train/optimiser.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_addcdiv.h>
#include <ATen/ops/_foreach_addcmul.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_foreach_sqrt.h>
#include <ATen/ops/stack.h>

#include <cmath>

#include "base/platform/parallel.h"
#include "model/train/backend.h"
#include "model/train/fused/row_kernels.h"
#include "model/train/product.h"

namespace tarrean {
namespace {

/// Brings every singular value of each of [count, rows, columns] near 1, by five Newton-Schulz steps. Each
/// comes with a norm of 1.
at::Tensor orthogonalised(at::Tensor x) {
  const bool tall = x.size(1) > x.size(2);
  for (int step = 0; step < 5; ++step) {
    const at::Tensor gram = tall ? product(x.mT(), x) : product(x, x.mT()),
                     factor = add_product(gram, gram, gram, -4.7750, 2.0315);
    x = tall ? add_product(x, x, factor, 3.4445) : add_product(x, factor, x, 3.4445);
  }
  return x;
}

/// Matrices of one shape, which take their step together: a GPU is otherwise kept waiting.
struct MuonGroup {
  static constexpr float keep = 0.93F;  // of the momentum

  std::vector<at::Tensor> matrices, gradients, momenta;
  int parts = 1;  // each is so many matrices, one above the other

  /// Moves the momenta on, and returns Nesterov's direction for each part, with a norm of 1.
  at::Tensor directions(double scale) const {
    const at::Tensor& first = matrices.front();
    const std::array shape{std::ssize(matrices) * parts, first.size(0) / parts, first.size(1)};
    if (first.is_cpu()) {
      at::Tensor all = first.new_empty(shape, fastest_type(at::kCPU));
      for (std::int64_t i = 0; i < std::ssize(matrices); ++i)
        fused::muon_directions(gradients[i].contiguous(), momenta[i], float(scale), keep,
                               all.view({-1, parts, shape[1] * shape[2]})[i]);
      return all;
    }
    const at::Tensor gradient = at::stack(gradients).mul_((1 - keep) * scale);
    const at::Tensor momentum = at::stack(momenta).mul_(keep).add_(gradient);
    for (std::int64_t i = 0; i < std::ssize(matrices); ++i) momenta[i].copy_(momentum[i]);
    const at::Tensor all = gradient.add_(momentum, keep).view(shape);
    return all / (all.square().sum({1, 2}, true).sqrt() + 1e-12);
  }

  void step(double scale, double rate, double weight_decay) const {
    const at::Tensor all = orthogonalised(directions(scale));
    const at::Tensor changes = all.reshape({std::ssize(matrices), -1, all.size(2)});
    const double decay = 1 - rate * weight_decay;
    const double length = rate * std::sqrt(std::max(1.0, double(all.size(1)) / double(all.size(2))));
    for (std::int64_t i = 0; i < std::ssize(matrices); ++i) {
      if (all.is_cpu()) {
        fused::descend(matrices[i], changes[i].contiguous(), float(decay), float(length));
      } else {
        matrices[i].mul_(decay).add_(changes[i], -length);
      }
    }
  }
};

/// Tensors of one rate and decay, which take their step together for the same reason.
struct AdamGroup {
  static constexpr double keep_mean = 0.9, keep_square = 0.99;

  std::vector<at::Tensor> values, gradients, means, squares;
  double rate = 0, weight_decay = 0;

  void step(double scale, double count) const {
    const double warm = std::sqrt(1 - std::pow(keep_square, count)) / (1 - std::pow(keep_mean, count));
    const double decay = 1 - rate * weight_decay;
    if (values.front().is_cpu()) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        fused::adam(values[i], gradients[i].contiguous(), means[i], squares[i], float(scale), keep_mean,
                    keep_square, float(decay), float(rate * warm));
      }
      return;
    }
    at::_foreach_mul_(means, keep_mean);
    at::_foreach_add_(means, gradients, scale * (1 - keep_mean));
    at::_foreach_mul_(squares, keep_square);
    at::_foreach_addcmul_(squares, gradients, gradients, scale * scale * (1 - keep_square));
    const std::vector<at::Tensor> roots = at::_foreach_sqrt(squares);
    at::_foreach_add_(roots, 1e-7);
    if (decay != 1) at::_foreach_mul_(values, decay);
    at::_foreach_addcdiv_(values, means, roots, -rate * warm);
  }
};

double sum_of_squares(const Parameters& gradients) {
  std::vector<at::Tensor> all;
  for (const auto& [name, gradient] : gradients) all.push_back(gradient.flatten());
  if (all.front().is_cuda()) return at::stack(at::_foreach_norm(all)).square().sum().item<double>();
  for (at::Tensor& gradient : all) gradient = gradient.dot(gradient);
  return at::stack(all).sum().item<double>();
}

}  // namespace

void Optimiser::update(Parameters& parameters, const Parameters& gradients, Parameters& state,
                       std::int64_t step, double pace, int threads) const {
  const auto uses_muon = [&](const std::string& name) {
    return muon_rate > 0 && parameters.at(name).dim() == 2 && !name.starts_with("heads.") &&
           !name.ends_with(".table");
  };
  if (gradients.empty()) return;
  std::map<std::pair<double, double>, AdamGroup> by_rates;
  std::map<std::array<std::int64_t, 3>, MuonGroup> by_shape;
  for (const auto& [name, gradient] : gradients) {
    if (!state.contains("mean." + name)) {
      state["mean." + name] = gradient.new_zeros(gradient.sizes());
      if (!uses_muon(name)) state["square." + name] = gradient.new_zeros(gradient.sizes());
    }
    if (!uses_muon(name)) {
      const double rate = pace * (name.ends_with(".table") ? table_rate : adam_rate);
      const double decay = gradient.dim() == 2 ? weight_decay : 0;
      AdamGroup& group = by_rates[{rate, decay}];
      group.values.push_back(parameters.at(name));
      group.gradients.push_back(gradient);
      group.means.push_back(state.at("mean." + name));
      group.squares.push_back(state.at("square." + name));
      group.rate = rate;
      group.weight_decay = decay;
      continue;
    }
    const int parts = name.ends_with(".gates") ? 2 : 1;
    MuonGroup& group = by_shape[{gradient.size(0), gradient.size(1), parts}];
    group.matrices.push_back(parameters.at(name));
    group.gradients.push_back(gradient);
    group.momenta.push_back(state.at("mean." + name));
    group.parts = parts;
  }
  const double squares = sum_of_squares(gradients);
  if (!std::isfinite(squares)) return;
  const double scale = std::min(1.0, clip / std::sqrt(squares));
  for_each_in_parallel(by_shape.size() + by_rates.size(), threads, [&](std::size_t i, int) {
    prepare_torch();
    if (i < by_shape.size())
      return std::next(by_shape.begin(), long(i))->second.step(scale, pace * muon_rate, weight_decay);
    std::next(by_rates.begin(), long(i - by_shape.size()))->second.step(scale, double(step));
  });
}

}  // namespace tarrean
