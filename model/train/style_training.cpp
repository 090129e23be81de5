#include "model/train/style_training.h"

#include <fmt/core.h>

#include <bit>

#include "base/parallel.h"
#include "model/corpus/example_stream.h"
#include "model/train/backend.h"
#include "model/train/network.h"

namespace tarrean {
namespace {

constexpr std::size_t most_assessed_words = 32768;

Loss loss_of(const std::vector<Network::Predictions>& stream) {
  Loss sum;
  for (const Network::Predictions& predictions : stream) {
    const BatchLoss loss = predictions.loss();
    sum += {loss.nats.item<double>(), loss.count};
  }
  return sum;
}

/// The least of the budgets that are times, in seconds.
double time_allowed(const TrainingPlan& plan) {
  const auto or_endless = [](double seconds) { return seconds > 0 ? seconds : 1e6; };
  return std::min(or_endless(plan.seconds), or_endless(plan.cpu_seconds));
}

/// Each lane is an endless stream of passages, which one step takes up where the last left it.
class StyleLesson : public Lesson {
 public:
  StyleLesson(ModelFile model, const Corpus& corpus, const TrainingPlan& plan)
      : Lesson(outline_of(model, corpus, plan)),
        model_(std::move(model)),
        corpus_(corpus),
        plan_(plan),
        network_(model_.sizes, torch_device(plan.device)),
        pieces_(outline.pieces) {
    const Split split = corpus.word_count(validation) > 0 ? validation : training;
    if (split == training && !plan.quiet)
      fmt::print(stderr, "too few pieces to hold one out: the loss is that of the training music\n");
    // Assessing takes about a twentieth of the time at most.
    const std::size_t assessed =
        std::min({most_assessed_words, 2 * corpus.word_count(split), std::size_t(16 * time_allowed(plan))});
    for (std::size_t i = 0; i < held_out_.size(); ++i)
      ExampleStream(corpus, split, i).append(assessed / held_out_.size() + 64, held_out_[i]);
  }

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override {
    const int lanes = int(outline.items_a_step) / Network::segment / outline.pieces;
    auto& [streams, memory] = pieces_[piece];
    while (std::ssize(streams) < lanes)
      streams.emplace_back(corpus_, training, mix(mix(plan_.seed, piece * lanes + streams.size()), step - 1));
    std::vector<Example> examples;
    for (ExampleStream& stream : streams) stream.append(Network::segment, examples);
    return network_.predict(parameters, examples, lanes, memory).loss();
  }

  Loss assess(const Parameters& parameters) override {
    std::vector<Loss> losses(held_out_.size());
    for_each_in_parallel(losses.size(), plan_.threads, [&](std::size_t i, int) {
      losses[i] = loss_of(network_.predict_stream(parameters, held_out_[i]));
    });
    Loss sum;
    for (const Loss& loss : losses) sum += loss;
    return sum;
  }

  std::string encode(const Tensors& weights) const override {
    return encode_model({model_.sizes, model_.styles, model_.sets, model_.recipe, weights});
  }

 private:
  struct Lanes {
    std::vector<ExampleStream> streams;
    Layers::Memory memory;
  };

  static Outline outline_of(ModelFile& model, const Corpus& corpus, const TrainingPlan& plan) {
    const auto words = double(corpus.word_count(training));
    // Little music, or little time, is better spent on many small steps.
    const int lanes = words < 200'000 || (plan.device == Device::cpu && time_allowed(plan) < 600) ? 8 : 24;
    // Two lanes at a time stay in a processor's cache. A GPU takes them all.
    return {.job = describe_job(model, corpus),
            .first_weights = std::move(model.weights),
            .pieces = plan.device == Device::cpu ? lanes / 2 : 1,
            .items_a_step = double(lanes * Network::segment),
            .items_a_pass = words};
  }

  ModelFile model_;
  const Corpus& corpus_;
  const TrainingPlan& plan_;
  Network network_;
  std::vector<Lanes> pieces_;
  std::array<std::vector<Example>, 4> held_out_;
};

}  // namespace

std::string describe_job(const ModelFile& model, const Corpus& corpus) {
  std::uint64_t start = 0;
  for (const float weight : model.weights.begin()->second.values)
    start = mix(start, std::bit_cast<std::uint32_t>(weight));
  const auto& [layers, width, heads, window] = model.sizes;
  return fmt::format("{} words, {} layers of {}, {} heads, window {}, first weights {:08x}",
                     corpus.word_count(training), layers, width, heads, window, start >> 32);
}

Trained train_style(ModelFile model, const Corpus& corpus, const TrainingPlan& plan) {
  StyleLesson lesson(std::move(model), corpus, plan);
  return run_training(lesson, plan);
}

Loss reference_loss(const NetworkSizes& sizes, const Tensors& weights, std::span<const Example> examples) {
  return loss_of(Network(sizes, at::kCPU).predict_stream(to_parameters(weights), examples));
}

std::array<Tensor, field_count> reference_logits(const NetworkSizes& sizes, const Tensors& weights,
                                                 std::span<const Example> examples) {
  std::array<Tensor, field_count> all;
  for (const auto& predictions : Network(sizes, at::kCPU).predict_stream(to_parameters(weights), examples)) {
    for (int field = 0; field < field_count; ++field) {
      if (!predictions.logits[field].defined()) continue;
      const Tensor rows = from_torch(predictions.logits[field]);
      std::vector<float>& values = all[field].values;
      values.insert(values.end(), rows.values.begin(), rows.values.end());
      all[field].shape = {std::ssize(values) / field_sizes[field], field_sizes[field]};
    }
  }
  return all;
}

}  // namespace tarrean
