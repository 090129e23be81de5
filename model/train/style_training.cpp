#include "model/train/style_training.h"

#include <fmt/core.h>

#include <bit>
#include <future>

#include "base/platform/parallel.h"
#include "base/user_error.h"
#include "model/corpus/example_stream.h"
#include "model/train/backend.h"
#include "model/train/network.h"
#include "model/train/swung_positions.h"

namespace tarrean {
namespace {

Loss summed(const Network::Predictions& predictions) {
  const BatchLoss loss = predictions.loss();
  return {loss.nats.item<double>(), loss.count};
}

/// The least of the budgets that are times, in seconds.
double time_allowed(const TrainingPlan& plan) {
  const auto or_endless = [](double seconds) { return seconds > 0 ? seconds : 1e6; };
  return std::min(or_endless(plan.seconds), or_endless(plan.cpu_seconds));
}

bool is_little(const Corpus& corpus) { return corpus.word_count(training) < 200'000; }

/// A trained network can copy nearly all of a piece from its earlier bars, and so learns little from a few
/// whole ones. Yet a new piece's first bars, which the rest take after, must come from the weights.
bool learns_from_excerpts(const Corpus& corpus, const TrainingPlan& plan) {
  return plan.adapts && is_little(corpus);
}

/// The next segment of each stream.
Network::Inputs next_inputs(std::vector<ExampleStream>& streams, int threads) {
  std::vector<Example> examples(streams.size() * Network::segment);
  for_each_in_parallel(streams.size(), threads, [&](std::size_t lane, int) {
    streams[lane].fill(std::span(examples).subspan(lane * Network::segment, Network::segment));
  });
  return {examples, int(streams.size())};
}

std::vector<ExampleStream> lanes_of(const ExampleStream& music, int lanes, std::uint64_t seed) {
  std::vector<ExampleStream> streams;
  for (int lane = 0; lane < lanes; ++lane) streams.push_back(music.with_seed(mix(seed, lane)));
  return streams;
}

/// Each lane is an endless stream of passages, which one step takes up where the last left it.
class StyleLesson : public Lesson {
 public:
  StyleLesson(ModelFile model, const Corpus& corpus, const TrainingPlan& plan)
      : Lesson(outline_of(model, corpus, plan)),
        model_(std::move(model)),
        plan_(plan),
        excerpts_(learns_from_excerpts(corpus, plan)),
        music_(corpus, training, 0),
        network_(model_.sizes, torch_device(plan.device)),
        pieces_(outline.pieces) {
    if (excerpts_) music_.keep_to_excerpts();
    hold_out(corpus);
  }

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override {
    auto& [streams, memory, ahead] = pieces_[piece];
    // The composer begins with nothing before it, so the network must often meet that.
    if (excerpts_ && step % 2 == 0) {
      ahead = {};
      streams.clear();
      memory.clear();
    }
    if (streams.empty())
      streams = lanes_of(music_, int(outline.items_a_step) / Network::segment / outline.pieces,
                         mix(mix(plan_.seed, piece), step - 1));
    const Network::Inputs inputs = ahead.valid() ? ahead.get() : next_inputs(streams, 1);
    if (plan_.device == Device::cuda)
      ahead = std::async(std::launch::async, next_inputs, std::ref(streams), std::min(plan_.threads, 4));
    return network_.predict(parameters, inputs, memory, plan_.dropout).loss();
  }

  Loss assess(const Parameters& parameters) override {
    std::vector<Loss> losses(held_out_.size());
    for_each_in_parallel(losses.size(), plan_.device == Device::cpu ? plan_.threads : 1,
                         [&](std::size_t i, int) {
                           prepare_torch();
                           const c10::NoGradGuard no_gradients;
                           Layers::Memory memory;
                           for (const Network::Inputs& inputs : held_out_[i].segments)
                             losses[i] += summed(network_.predict(parameters, inputs, memory));
                         });
    Loss mean;
    std::string by_style;
    for (std::size_t i = 0; i < losses.size(); ++i) {
      mean += {held_out_[i].share * losses[i].nats / std::max(1.0, losses[i].count), held_out_[i].share};
      by_style += fmt::format("  {} {:.3f}", held_out_[i].name, losses[i].mean_bits());
    }
    if (losses.size() > 1 && !plan_.quiet) fmt::print(stderr, "held out:{}\n", by_style);
    return {mean.nats / mean.count, 1};
  }

  std::string encode(const Tensors& weights) const override {
    return encode_model({model_.sizes, model_.styles, model_.sets, model_.recipe, weights});
  }

 private:
  struct Lanes {
    std::vector<ExampleStream> streams;
    Layers::Memory memory;
    std::future<Network::Inputs> ahead;
  };

  struct HeldOut {
    std::string name;
    double share = 0;
    std::vector<Network::Inputs> segments;
  };

  /// Some words of each style that can be played.
  void hold_out(const Corpus& corpus) {
    const bool on_cpu = plan_.device == Device::cpu;
    // Assessing takes about a twentieth of the time at most.
    const double most =
        on_cpu ? std::min(32768.0, 16 * time_allowed(plan_)) / double(corpus.styles.size()) : 49152;
    const int lanes = on_cpu ? 4 : 64;
    for (const StyleInfo& style : corpus.styles) {
      HeldOut& held = held_out_.emplace_back(HeldOut{style.name});
      std::array<std::size_t, split_count> words{};
      for (const Selection& selection : corpus.selections) {
        if (selection.style_slot != style.slot) continue;
        held.share += selection.share;
        for (const Split split : {training, validation}) words[split] += selection.word_count(split);
      }
      const Split split = words[validation] > 0 ? validation : training;
      if (words[split] == 0) throw UserError("the style \"{}\" has no music", style.name);
      if (split == training && !plan_.quiet)
        fmt::print(stderr, "{}: too few pieces to hold one out, so the loss is that of the training music\n",
                   style.name);
      ExampleStream music(corpus, split, 0, style.slot);
      if (excerpts_) music.keep_to_excerpts();
      std::vector<ExampleStream> streams = lanes_of(music, lanes, 0);
      for (double count = 0; count < std::min(most, 2.0 * double(words[split]));
           count += lanes * Network::segment)
        held.segments.push_back(next_inputs(streams, plan_.threads));
    }
  }

  static Outline outline_of(ModelFile& model, const Corpus& corpus, const TrainingPlan& plan) {
    const auto words = double(corpus.word_count(training));
    // Little music, or little time, is better spent on many small steps.
    const bool on_cpu = plan.device == Device::cpu;
    const int usual = is_little(corpus) || (on_cpu && time_allowed(plan) < 600) ? 8 : on_cpu ? 24 : 128;
    const int lanes = plan.lanes > 0 ? (plan.lanes + 1) / 2 * 2 : usual;
    // A thread takes up to 8 lanes at a time, which share the work on the weights. A GPU takes them all.
    int pieces = on_cpu ? std::clamp(plan.threads, (lanes + 7) / 8, lanes / 2) : 1;
    while (lanes % pieces != 0) ++pieces;
    return {.job = describe_job(model, corpus),
            .first_weights = std::move(model.weights),
            .pieces = pieces,
            .items_a_step = double(lanes * Network::segment),
            .items_a_pass = words,
            // So few pieces are held out that they would stop it before it knows the others' rhythms.
            .leeway = learns_from_excerpts(corpus, plan) ? 0.15 : 0,
            .any_type = true};
  }

  ModelFile model_;
  const TrainingPlan& plan_;
  bool excerpts_;
  ExampleStream music_;
  Network network_;
  std::vector<Lanes> pieces_;
  std::vector<HeldOut> held_out_;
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
  if (plan.adapts) prepare_swung_positions(corpus, model.weights);
  StyleLesson lesson(std::move(model), corpus, plan);
  return run_training(lesson, plan);
}

Loss reference_loss(const NetworkSizes& sizes, const Tensors& weights, std::span<const Example> examples) {
  Loss sum;
  for (const auto& predictions : Network(sizes, at::kCPU).predict_stream(to_parameters(weights), examples))
    sum += summed(predictions);
  return sum;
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
