#include "model/train/melody/melody_training.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/gru.h>
#include <ATen/ops/linear.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/user_error.h"
#include "model/train/backend.h"
#include "model/train/lesson.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

constexpr int tune_lanes = 32;
constexpr int tune_segment = melody_notes_a_step / tune_lanes;
constexpr std::size_t most_assessed_notes = 12'000;
constexpr double melody_dropout = 0.15;

/// What one network reads and should predict: [time, lanes].
struct TuneBatch {
  int network = 0;  // of `melody_network_names`
  std::int64_t lanes = 1;
  std::vector<std::int64_t> features, targets;
  double notes = 0;

  void add(TuneNote last, const CuedNote& next) {
    const bool rhythm = network == 0;
    for (const int row : tune_features({last.pitch, rhythm ? last.length : next.note.length}, next.cue))
      features.push_back(row);
    targets.push_back(rhythm ? next.note.length : next.note.pitch);
    notes += !next.note.is_rest();
  }
};

/// `tunes` cut into `lanes` equal stretches.
TuneBatch batch_of(int network, std::span<const CuedNote> tunes, std::size_t lanes) {
  TuneBatch batch{network, std::int64_t(lanes)};
  const std::size_t length = tunes.size() / lanes;
  for (std::size_t time = 0; time < length; ++time) {
    for (std::size_t i = time; i < lanes * length; i += length)
      batch.add(i > 0 ? tunes[i - 1].note : TuneNote{}, tunes[i]);
  }
  return batch;
}

using LayerStates = std::array<at::Tensor, melody_layers>;

/// Each lane loses the same units all through a segment.
at::Tensor dropped_out(const at::Tensor& units, Random& random) {
  Tensor kept{{units.size(1), units.size(2)}};
  for (std::int64_t i = 0; i < units.size(1) * units.size(2); ++i)
    kept.values.push_back(random.chance(melody_dropout) ? 0 : float(1 / (1 - melody_dropout)));
  return units * to_torch(kept, units.device());
}

/// The summed loss. `states` is moved on. Units drop out if `random` is given.
at::Tensor melody_nats(const Parameters& parameters, const TuneBatch& batch, LayerStates& states,
                       Random* random) {
  const at::Device device = device_of(parameters);
  const std::string name(melody_network_names[batch.network]);
  const at::Tensor rows = to_torch(batch.features, device).view({-1, batch.lanes, tune_feature_count});
  std::vector<at::Tensor> joined{at::embedding(parameters.at(name + ".table"), rows).sum(2)};
  for (int layer = 0; layer < melody_layers; ++layer) {
    std::vector<at::Tensor> weights;
    for (const char* role : {"weight_ih", "weight_hh", "bias_ih", "bias_hh"})
      weights.push_back(parameters.at(fmt::format("{}.{}_l{}", name, role, layer)));
    if (!states[layer].defined()) states[layer] = joined[0].new_zeros({1, batch.lanes, melody_units});
    const auto [units, last] = at::gru(at::cat(joined, 2), states[layer], weights, /*has_biases=*/true,
                                       /*num_layers=*/1, /*dropout=*/0,
                                       /*train=*/true, /*bidirectional=*/false, /*batch_first=*/false);
    states[layer] = last.detach();
    joined.push_back(random ? dropped_out(units, *random) : units);
  }
  const at::Tensor logits =
      at::linear(at::cat(at::TensorList(joined).slice(1), 2).flatten(0, 1),
                 parameters.at("heads." + name + ".weight"), parameters.at("heads." + name + ".bias"));
  return at::cross_entropy_loss(logits, to_torch(batch.targets, device), {}, at::Reduction::Sum);
}

Loss loss_afresh(const Parameters& parameters, const TuneBatch& batch) {
  LayerStates states;
  return {melody_nats(parameters, batch, states, nullptr).item<double>(), batch.notes};
}

/// The two networks share nothing, so each is a piece of the batch. A lane is an endless chain of tunes.
class MelodyLesson : public Lesson {
 public:
  MelodyLesson(ModelFile model, std::vector<BookTune> book, std::span<const CuedNote> held_out,
               const MelodyMethod& method, std::uint64_t seed)
      : Lesson(outline_of(model, book, method)),
        model_(std::move(model)),
        book_(std::move(book)),
        drops_out_(!method.plain_adam),
        seed_(seed) {
    double weight = 0;
    for (const BookTune& tune : book_) weights_so_far_.push_back(weight += tune.weight);
    for (int network = 0; network < 2; ++network)
      held_out_[network] =
          batch_of(network, held_out, std::clamp<std::size_t>(held_out.size() / 256, 1, tune_lanes));
  }

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override {
    Random random(mix(mix(seed_, step), piece));
    auto& [lanes, states] = readers_[piece];
    TuneBatch batch{piece, tune_lanes};
    for (int time = 0; time < tune_segment; ++time) {
      for (auto& [last, to_come] : lanes) {
        if (to_come.empty()) to_come = draw_tune(random);
        batch.add(last, to_come.front());
        last = to_come.front().note;
        to_come = to_come.subspan(1);
      }
    }
    return {melody_nats(parameters, batch, states, drops_out_ ? &random : nullptr), batch.notes / 2};
  }

  Loss assess(const Parameters& parameters) override {
    return {loss_afresh(parameters, held_out_[0]).nats + loss_afresh(parameters, held_out_[1]).nats,
            held_out_[0].notes};
  }

  std::string encode(const Tensors& weights) const override {
    ModelFile model = model_;
    model.weights = weights;
    return encode_model(model);
  }

 private:
  struct Lane {
    TuneNote last;
    std::span<const CuedNote> to_come;
  };
  struct Reader {
    std::array<Lane, tune_lanes> lanes;
    LayerStates states;
  };

  static Outline outline_of(ModelFile& model, const std::vector<BookTune>& book, const MelodyMethod& method) {
    Optimiser optimiser{.muon_rate = 0.01, .weight_decay = 0.05};
    if (method.plain_adam) {
      optimiser = Optimiser::adam(1e-3);
      optimiser.scheduled = false;
    }
    return {.job = fmt::format("melody networks, {} notes and rests, first weight {:08x}", note_count(book),
                               std::bit_cast<std::uint32_t>(model.weights.at("pitch.table").values[0])),
            .first_weights = std::move(model.weights),
            .optimiser = optimiser,
            .pieces = 2,
            .item = "note",
            .items_a_step = melody_notes_a_step,
            .items_a_pass = double(note_count(book)),
            .assessments = 10};
  }

  std::span<const CuedNote> draw_tune(Random& random) const {
    const auto drawn = std::ranges::lower_bound(weights_so_far_, random.between(0, weights_so_far_.back()));
    return book_[drawn - weights_so_far_.begin()].notes;
  }

  ModelFile model_;
  std::vector<BookTune> book_;
  std::vector<double> weights_so_far_;
  bool drops_out_;
  std::uint64_t seed_;
  std::array<Reader, 2> readers_;
  std::array<TuneBatch, 2> held_out_;
};

}  // namespace

Trained train_melody(ModelFile model, const Corpus& melodies, const MelodyMethod& method,
                     const TrainingPlan& plan) {
  std::vector<BookTune> book = tune_book(melodies, training, method.told);
  if (book.empty())
    throw UserError("the music has no melody to learn from: it needs pitched notes, not only drums");
  std::vector<BookTune> assessed = tune_book(melodies, validation, method.told);
  // Music that only teaches has no say in which weights are best.
  std::erase_if(assessed, [&](const BookTune& tune) {
    return std::ranges::count(melodies.styles, tune.notes.front().cue.conditions.style, &StyleInfo::slot) ==
           0;
  });
  std::vector<CuedNote> held_out = joined_tunes(assessed, most_assessed_notes);
  if (!plan.quiet) {
    fmt::print(stderr, "{} notes and rests to train on; {}\n", note_count(book),
               held_out.empty() ? "too few pieces to hold one out, so the loss is that of the training music"
                                : fmt::format("the loss is that of {} others", held_out.size()));
  }
  if (held_out.empty()) held_out = joined_tunes(book, most_assessed_notes);
  MelodyLesson lesson(std::move(model), std::move(book), held_out, method, plan.seed);
  return run_training(lesson, plan);
}

MelodyBits reference_melody_bits(const Tensors& weights, std::span<const CuedNote> tunes) {
  prepare_torch();
  const Parameters parameters = to_parameters(weights);
  return {loss_afresh(parameters, batch_of(0, tunes, 1)).mean_bits(),
          loss_afresh(parameters, batch_of(1, tunes, 1)).mean_bits()};
}

}  // namespace tarrean
