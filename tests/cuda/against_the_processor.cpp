#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "base/platform/parallel.h"
#include "base/user_error.h"
#include "model/cuda/plugin.h"
#include "model/engine/agreement.h"
#include "model/engine/decoder.h"
#include "model/host/batch.h"
#include "model/host/load.h"
#include "model/weights/model_file.h"
#include "model/words/random.h"

using namespace tarrean;

namespace {

/// Open gates, biases and sharp attention, so that a fault anywhere reaches the logits.
Tensors lively_weights(const NetworkSizes& sizes) {
  Tensors weights = initial_weights(sizes, 1);
  Random random(1);
  for (auto& [name, tensor] : weights) {
    for (float& value : tensor.values) {
      if (name.ends_with("bias")) value = float(random.between(-1, 1));
      if (name.ends_with("qkv") || name.ends_with(".out")) value *= 2;
    }
  }
  return weights;
}

/// Five streams together, which pads a batch; then two, and then one alone.
void compare_streams(const EngineWeights& reference, const EngineWeights& other, int longest) {
  const std::array<int, 5> lengths{longest, longest - 2, longest - 4, longest - 4, longest - 4};
  std::deque<Decoder> decoders;
  for (std::size_t i = 0; i < 2 * lengths.size(); ++i) decoders.emplace_back(i % 2 ? other : reference);
  Batch(64).run(decoders.size(), [&](std::size_t index) {
    Random random(index / 2);
    for (int word = 0; word < lengths[index / 2]; ++word) {
      Features features;
      for (std::int32_t& feature : features) feature = random.below(feature_rows());
      decoders[index].step(features);
    }
  });
  for (std::size_t i = 0; i < decoders.size(); i += 2)
    CHECK(divergence(decoders[i].read(Field::pitch, {}), decoders[i + 1].read(Field::pitch, {})) < 0.001);
}

bool has_gpu() { return std::filesystem::exists("/dev/nvidiactl"); }

}  // namespace

TEST_CASE(
    "the CUDA engine, emulated, agrees with the processor's: alone, primed, batched and past the wrap") {
  for (const NetworkSizes sizes : {NetworkSizes{2, 64, 2, 32}, NetworkSizes{1, 64, 1, 160}}) {
    CAPTURE(sizes.window);
    const Tensors weights = lively_weights(sizes);
    const EngineWeights reference(sizes, weights),
        emulated(sizes, weights, std::unique_ptr<Engine>(tarrean_new_cuda_engine(sizes)));
    CHECK(disagreement(reference, emulated, sizes.window == 32 ? 72 : 18) < 0.001);
    compare_streams(reference, emulated, 7);
  }
}

TEST_CASE("a GPU agrees with the processor on the shipped weights, or its absence is said") {
  if (!has_gpu()) {
    CHECK_THROWS_AS(use_device(Device::cuda), UserError);
    CHECK(chosen_device() == Device::cpu);
    return;
  }
  const ModelFile model = read_model({});
  const EngineWeights reference(model.sizes, model.weights),
      on_gpu(model.sizes, model.weights, new_cuda_engine(model.sizes));
  CHECK(disagreement(reference, on_gpu, 2000) < most_divergence);
  const NetworkSizes sizes = named_sizes("medium");
  const Tensors weights = initial_weights(sizes, 1);
  compare_streams(EngineWeights(sizes, weights), EngineWeights(sizes, weights, new_cuda_engine(sizes)), 600);
}

TEST_CASE("threads prime on fibers and record their graphs at once on one GPU" * doctest::skip(!has_gpu())) {
  const NetworkSizes sizes = named_sizes("small");
  const Tensors weights = lively_weights(sizes);
  const EngineWeights on_gpu(sizes, weights, new_cuda_engine(sizes));
  const std::vector<Features> words(50, Context().features({}));
  const auto logits_after = [&](const EngineWeights& engine) {
    Decoder decoder(engine);
    decoder.prime(words);
    decoder.step(words[0]);
    const std::span<const float> logits = decoder.read(Field::pitch, {});
    return std::vector(logits.begin(), logits.end());
  };
  const std::vector<float> expected = logits_after(on_gpu);
  std::array<double, 16 * 8> nats{};
  for_each_in_parallel(16, 4, [&](std::size_t batch, int) {
    Batch(64).run(8,
                  [&](std::size_t i) { nats[8 * batch + i] = divergence(expected, logits_after(on_gpu)); });
  });
  CHECK(std::ranges::max(nats) < 1e-6);
}
