#include <doctest/doctest.h>

#include <cmath>

#include "model/compose/word_sampler.h"
#include "model/train/style_training.h"
#include "model/weights/model_file.h"

using namespace tarrean;

namespace {

/// Music by the network itself, which is what it will meet.
std::vector<Example> own_music(const std::shared_ptr<const EngineWeights>& weights, int style,
                               std::size_t count) {
  WordSampler sampler(weights, 1);
  ExampleMaker maker;
  Setting setting{{}, {style, 13, 5, 10, 2}};
  sampler.set_conditions(setting.conditions);
  std::vector<Example> examples;
  for (int beats = 0; examples.size() < count;) {
    std::optional<Word> word = beats > 0 ? sampler.draw_note({.parts = Parts().set()}) : std::nullopt;
    if (!word) {
      setting.place = BarShape().beat(beats++ % 4);
      word = sampler.draw_beat(setting, 110, grammar::between(1, size_of(Field::chord)));
    }
    sampler.play(*word, setting.place);
    examples.push_back(maker.next({*word, setting}));
  }
  return examples;
}

double divergence(std::span<const float> reference, std::span<const float> logits) {
  double reference_sum = 0, sum = 0, nats = 0;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    reference_sum += std::exp(double(reference[i]));
    sum += std::exp(double(logits[i]));
    nats += std::exp(double(reference[i])) * (reference[i] - logits[i]);
  }
  return nats / reference_sum + std::log(sum / reference_sum);
}

}  // namespace

TEST_CASE(
    "the engine agrees with LibTorch on the shipped weights, past the ring's wrap and after cut-backs") {
  const ModelFile model = read_model("");
  const auto weights = std::make_shared<const EngineWeights>(model.sizes, model.weights);
  for (const StyleInfo& style : model.styles) {
    const std::vector<Example> examples = own_music(weights, style.slot, 3 * std::size_t(model.sizes.window));
    const std::array<Tensor, field_count> reference = reference_logits(model.sizes, model.weights, examples);
    Decoder decoder(*weights);
    Random random(1);
    std::array<double, field_count> nats{};
    std::array<std::size_t, field_count> rows{};
    for (const Example& example : examples) {
      if (random.chance(0.05)) {
        const int drafted = random.chance(0.5) ? Decoder::most_cut_back : 1 + random.below(8);
        for (int i = 0; i < drafted; ++i) decoder.step(random.pick(examples).features);
        decoder.cut_back(drafted);
      }
      decoder.step(example.features);
      const auto compare = [&](Field field) {
        const int f = index_of(field);
        nats[f] += divergence(std::span(reference[f].values).subspan(rows[f]++ * size_of(field)),
                              decoder.read(field, example.links[f]));
      };
      compare(Field::type);
      for (const Field field : fields_after(example.word.type())) compare(field);
    }
    double worst = 0;
    for (int field = 0; field < field_count; ++field) {
      const double mean = nats[field] / double(rows[field]);
      CHECK(mean <= 0.01);
      worst = std::max(worst, mean);
    }
    MESSAGE(style.name, ": mean KL of the worst field, in nats: ", worst);
  }
}
