#include "model/train/optimiser.h"

#include <ATen/TensorOperators.h>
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

void adam_step(at::Tensor& values, const at::Tensor& gradient, at::Tensor& mean, at::Tensor& square,
               double scale, double step, double rate, double weight_decay) {
  constexpr double keep_mean = 0.9, keep_square = 0.99;
  const double warm = std::sqrt(1 - std::pow(keep_square, step)) / (1 - std::pow(keep_mean, step));
  const double decay = 1 - rate * weight_decay * (values.dim() == 2);
  if (values.is_cpu())
    return fused::adam(values, gradient.contiguous(), mean, square, float(scale), keep_mean, keep_square,
                       float(decay), float(rate * warm));
  mean.mul_(keep_mean).add_(gradient, scale * (1 - keep_mean));
  square.mul_(keep_square).addcmul_(gradient, gradient, scale * scale * (1 - keep_square));
  values.mul_(decay).addcdiv_(mean, square.sqrt().add_(1e-7), -rate * warm);
}

}  // namespace

void Optimiser::update(Parameters& parameters, const Parameters& gradients, Parameters& state,
                       std::int64_t step, double pace, int threads) const {
  const auto uses_muon = [&](const std::string& name) {
    return muon_rate > 0 && parameters.at(name).dim() == 2 && !name.starts_with("heads.") &&
           !name.ends_with(".table");
  };
  std::vector<at::Tensor> norms;
  std::vector<std::string> names;  // that Adam takes
  std::map<std::array<std::int64_t, 3>, MuonGroup> by_shape;
  for (const auto& [name, gradient] : gradients) {
    norms.push_back(gradient.flatten().dot(gradient.flatten()));
    if (!state.contains("mean." + name)) {
      state["mean." + name] = gradient.new_zeros(gradient.sizes());
      if (!uses_muon(name)) state["square." + name] = gradient.new_zeros(gradient.sizes());
    }
    if (!uses_muon(name)) {
      names.push_back(name);
      continue;
    }
    const int parts = name.ends_with(".gates") ? 2 : 1;
    MuonGroup& group = by_shape[{gradient.size(0), gradient.size(1), parts}];
    group.matrices.push_back(parameters.at(name));
    group.gradients.push_back(gradient);
    group.momenta.push_back(state.at("mean." + name));
    group.parts = parts;
  }
  if (norms.empty()) return;
  const auto squares = at::stack(norms).sum().item<double>();
  if (!std::isfinite(squares)) return;
  const double scale = std::min(1.0, clip / std::sqrt(squares));
  for_each_in_parallel(by_shape.size() + names.size(), threads, [&](std::size_t i, int) {
    prepare_torch();
    if (i < by_shape.size())
      return std::next(by_shape.begin(), long(i))->second.step(scale, pace * muon_rate, weight_decay);
    const std::string& name = names[i - by_shape.size()];
    adam_step(parameters.at(name), gradients.at(name), state.at("mean." + name), state.at("square." + name),
              scale, double(step), pace * (name.ends_with(".table") ? table_rate : adam_rate), weight_decay);
  });
}

}  // namespace tarrean
