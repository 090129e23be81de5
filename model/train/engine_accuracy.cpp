#include "model/train/engine_accuracy.h"

#include <fmt/core.h>

#include "model/compose/word_sampler.h"
#include "model/engine/agreement.h"
#include "model/host/load.h"
#include "model/measure/json_figure.h"
#include "model/train/command.h"
#include "model/train/style_training.h"

namespace tarrean {
namespace {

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

void bench_accuracy(CommandLine& line) {
  std::string file;
  bool json = false;
  line.add("--style", file, "The path of a model; the shipped one by default");
  line.add("--json", json, "Print JSON");
  line.parse();
  const ModelFile model = read_model({file});
  const auto weights = std::make_shared<const EngineWeights>(model.sizes, model.weights);
  double worst = 0;
  for (const StyleInfo& style : model.styles)
    worst = std::max(engine_divergence(model, weights, style.slot), worst);
  if (json) return fmt::print("{}\n", json_figure("nats", worst));
  fmt::print(
      "Mean KL divergence from float32 of the worst field and style: {:.5f} nats, of {} allowed ({})\n",
      worst, most_divergence, weights->engine->description());
}

const TrainerCommand accuracy_command("bench accuracy", "How far the engine strays from LibTorch",
                                      bench_accuracy);

}  // namespace

double engine_divergence(const ModelFile& model, const std::shared_ptr<const EngineWeights>& weights,
                         int style_slot) {
  const std::vector<Example> examples = own_music(weights, style_slot, 3 * std::size_t(model.sizes.window));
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
  for (int field = 0; field < field_count; ++field)
    nats[field] /= double(std::max<std::size_t>(1, rows[field]));
  return std::ranges::max(nats);
}

}  // namespace tarrean
