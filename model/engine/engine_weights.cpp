#include "model/engine/engine_weights.h"

#include <fmt/core.h>

#include <atomic>

#include "base/user_error.h"
#include "model/engine/agreement.h"
#include "model/engine/cpu_engine.h"
#include "model/engine/step.h"

namespace tarrean {
namespace {

std::atomic<EngineMaker> other_engine = nullptr;

EngineWeights checked_on_device(const NetworkSizes& sizes, const Tensors& weights) {
  EngineWeights wide(sizes, weights, new_cpu_engine(sizes, WeightFormat::wide));
  if (const EngineMaker make = other_engine) {
    EngineWeights on_gpu(sizes, weights, make(sizes));
    const double nats = disagreement(wide, on_gpu);
    if (nats <= most_divergence) return on_gpu;
    throw UserError(
        "the GPU ({}) disagrees with the processor by {:.3g} nats, past the limit of {}: use --device cpu",
        on_gpu.engine->description(), nats, most_divergence);
  }
  if (!outgrows_cache(sizes)) return wide;
  EngineWeights narrow(sizes, weights, new_cpu_engine(sizes, WeightFormat::narrow));
  // The margin is for a short trial, and for the wide format's own error.
  return std::move(disagreement(wide, narrow) <= 0.7 * most_divergence ? narrow : wide);
}

}  // namespace

void use_engine(EngineMaker maker) { other_engine = maker; }

EngineWeights::EngineWeights(const NetworkSizes& sizes, const Tensors& weights)
    : EngineWeights(checked_on_device(sizes, weights)) {}

EngineWeights::EngineWeights(const NetworkSizes& sizes, const Tensors& weights, std::unique_ptr<Engine> empty)
    : sizes(sizes), engine(std::move(empty)), link_table(weights.at("reader.table").unpacked().values) {
  build_step(sizes, weights, *engine);
  for (const std::string_view field : field_names) {
    heads.emplace_back(weights.at(fmt::format("heads.{}.out", field)).unpacked(), std::span<const float>(),
                       weights.at(fmt::format("heads.{}.bias", field)).unpacked().values);
  }
}

}  // namespace tarrean
