#include "model/engine/decoder.h"

#include <doctest/doctest.h>

#include <cmath>

#include "model/compose/composer.h"
#include "model/compose/style.h"
#include "model/compose/word_sampler.h"
#include "model/engine/agreement.h"
#include "model/engine/cpu_engine.h"
#include "model/host/batch.h"
#include "model/host/load.h"
#include "tests/support/allocations.h"

using namespace tarrean;

namespace {

std::vector<float> pitch_logits(Decoder& decoder) {
  const std::span<const float> logits = decoder.read(Field::pitch, {});
  return {logits.begin(), logits.end()};
}

}  // namespace

TEST_CASE("drawing words allocates nothing") {
  WordSampler sampler(load_style("piano")->weights, 1);
  const std::size_t before = allocations_so_far();
  for (int i = 0; i < 400; ++i) {
    sampler.set_conditions({.energy = i / 50});
    const auto note = sampler.draw_note({.parts = Parts().set()});
    sampler.play(note ? *note : sampler.draw_beat({}, 100, grammar::between(1, 49)), {});
  }
  const std::size_t after = allocations_so_far();
  CHECK(after == before);
  const std::vector<int> counted(9);
  CHECK(allocations_so_far() > after);
}

TEST_CASE("priming gives exactly what stepping does, at any length and past the ring's wrap") {
  const NetworkSizes sizes{2, 64, 2, 32};
  const EngineWeights weights(sizes, initial_weights(sizes, 1));
  Decoder stepped(weights), primed(weights);
  Random random(1);
  for (const int length : {1, 31, 32, 33, 100, 5}) {
    std::vector<Features> words(length);
    for (Features& word : words) {
      for (std::int32_t& feature : word) feature = random.below(feature_rows());
      stepped.step(word);
    }
    primed.prime(words);
    CHECK(pitch_logits(primed) == pitch_logits(stepped));
  }
}

TEST_CASE("composers in a batch play what they would alone") {
  constexpr std::size_t count = 7;
  const auto compose = [](std::size_t index) {
    Steering steering;
    steering.style = load_style(index % 2 ? "band" : "calm");
    Composer composer(index);
    std::vector<int> pitches;
    for (int step = 0; step < 48; ++step) {
      for (const ComposedNote& note : composer.next_step(steering).notes) pitches.push_back(note.pitch);
    }
    return pitches;
  };
  const auto kept_loaded = load_style("band");
  std::vector<std::vector<int>> together(count);
  Batch(3).run(count, [&](std::size_t index) { together[index] = compose(index); });
  for (std::size_t index = 0; index < count; ++index) {
    CHECK(together[index].size() > 5);
    CHECK(together[index] == compose(index));
  }
}

TEST_CASE("a job that fails leaves the others and the batch whole") {
  const NetworkSizes sizes{1, 32, 1, 32};
  const EngineWeights one(sizes, initial_weights(sizes, 1)), other(sizes, initial_weights(sizes, 2));
  Batch batch(4);
  int finished = 0;
  const auto job = [&](std::size_t index) {
    Decoder decoder(index % 2 ? one : other);
    for (std::size_t i = 0; i < index; ++i) decoder.step({});
    if (index == 5) throw std::runtime_error("the sixth");
    ++finished;
  };
  CHECK_THROWS_WITH(batch.run(10, job), "the sixth");
  CHECK(finished == 9);
  batch.run(5, job);
  CHECK(finished == 14);
}

TEST_CASE("narrow weights stray little on the shipped network, which plays without them") {
  const ModelFile model = read_model({});
  const EngineWeights wide(model.sizes, model.weights),
      narrow(model.sizes, model.weights, new_cpu_engine(model.sizes, WeightFormat::narrow));
  CHECK(disagreement(wide, wide) == 0);
  const double nats = disagreement(wide, narrow, 2000);
  CHECK(nats > 0);
  CHECK(nats < 3 * most_divergence);  // 0.005 to 0.017, by the music that the trial happens on
  CHECK(wide.engine->description().ends_with("7-bit weights"));
}

TEST_CASE("a large network gets narrow weights only if it plays the same with them") {
  const NetworkSizes sizes{6, 256, 4, 32};
  Tensors weights = initial_weights(sizes, 1);
  CHECK(EngineWeights(sizes, weights).engine->description().ends_with("6-bit weights"));
  for (float& weight : weights.at("reader.in").values) weight *= 200;  // and so every error
  CHECK(EngineWeights(sizes, weights).engine->description().ends_with("7-bit weights"));
}
