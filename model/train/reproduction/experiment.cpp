#include "model/train/reproduction/experiment.h"

#include <c10/core/GradMode.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "base/platform/files.h"
#include "base/text.h"
#include "base/user_error.h"
#include "model/train/backend.h"
#include "model/train/lesson.h"
#include "model/train/reproduction/song_network.h"
#include "model/train/training_loop.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

constexpr std::string_view variant_format = "Tarrean paper variant";

double notes_in(std::span<const Song> songs) {
  double notes = 0;
  for (const Song& song : songs) notes += double(song.notes.size());
  return notes;
}

double tokens_in(std::span<const Song> songs, const SongCode& code) {
  double tokens = 0;
  for (const Song& song : songs) tokens += double(code.encode(song, 0).size());
  return tokens;
}

/// Each lane is an endless stream of training songs, drawn at random.
class SongLesson : public Lesson {
 public:
  SongLesson(const Variant& variant, const Preset& preset, const SongSet& songs, const SongCode& code,
             const SongNetwork& network, const TrainingPlan& plan)
      : Lesson({.job = describe(variant, preset, songs, plan),
                .first_weights = network.first_weights(plan.seed),
                .optimiser = optimiser_of(preset),
                .pieces = plan.device == Device::cpu ? preset.lanes / 2 : 1,
                .item = "token",
                .items_a_step = double(preset.lanes * preset.segment),
                .items_a_pass = tokens_in(songs.of[training], code)}),
        preset_(preset),
        songs_(songs),
        code_(code),
        network_(network),
        seed_(plan.seed),
        notes_a_token_(notes_in(songs.of[training]) / outline.items_a_pass),
        waiting_(preset.lanes, {code.end()}),
        memories_(outline.pieces) {}

  BatchLoss loss(const Parameters& parameters, std::int64_t step, int piece) override {
    const int lanes = preset_.lanes / outline.pieces, segment = preset_.segment;
    std::vector<Token> last, next;
    for (int lane = piece * lanes; lane < (piece + 1) * lanes; ++lane) {
      std::vector<Token>& tokens = waiting_[lane];
      Random random(mix(mix(seed_, step), lane));
      while (std::ssize(tokens) <= segment) {
        constexpr int widest = SongCode::widest_shift;
        const int shift = random.chance(preset_.transposed) ? random.below(2 * widest + 1) - widest : 0;
        std::ranges::copy(network_.read(random.pick(songs_.of[training]), shift), std::back_inserter(tokens));
      }
      last.insert(last.end(), tokens.begin(), tokens.begin() + segment);
      next.insert(next.end(), tokens.begin() + 1, tokens.begin() + segment + 1);
      tokens.erase(tokens.begin(), tokens.begin() + segment);
    }
    return {network_.nats(parameters, last, next, lanes, memories_[piece], preset_.dropout).sum(),
            notes_a_token_ * double(next.size())};
  }

  Loss assess(const Parameters& parameters) override {
    const std::vector<double> nats = nats_of_each(parameters, songs_.of[validation]);
    return {std::reduce(nats.begin(), nats.end()), notes_in(songs_.of[validation])};
  }

  std::string encode(const Tensors& weights) const override {
    return encode_tensor_file({{{"job", outline.job}}, weights}, variant_format, 1, Precision::single);
  }

  /// The songs are read one after another, after a training song that fills the memory.
  std::vector<double> nats_of_each(const Parameters& parameters, std::span<const Song> songs) const {
    const c10::NoGradGuard no_gradients;
    std::vector<Token> tokens = network_.read(songs_.of[training].front(), 0);
    std::vector<std::size_t> starts{tokens.size()};
    for (const Song& song : songs) {
      std::ranges::copy(network_.read(song, 0), std::back_inserter(tokens));
      starts.push_back(tokens.size());
    }
    std::vector<float> of_token{0};
    Layers::Memory memory;
    while (of_token.size() < tokens.size()) {
      const std::size_t done = of_token.size(),
                        count = std::min<std::size_t>(preset_.segment, tokens.size() - done);
      const at::Tensor nats =
          network_.nats(parameters, {&tokens[done - 1], count}, {&tokens[done], count}, 1, memory, 0);
      std::ranges::copy(from_torch(nats).values, std::back_inserter(of_token));
    }
    std::vector<double> of_song;
    for (std::size_t i = 0; i < songs.size(); ++i)
      of_song.push_back(std::accumulate(of_token.data() + starts[i], of_token.data() + starts[i + 1], 0.0));
    return of_song;
  }

 private:
  static std::string describe(const Variant& variant, const Preset& preset, const SongSet& songs,
                              const TrainingPlan& plan) {
    const auto& [layers, width, heads, window] = preset.sizes;
    return fmt::format("{}, {} notes, {} layers of {}, {} heads, window {}, {} passes, dropout {}, seed {}",
                       variant.name, notes_in(songs.all), layers, width, heads, window, preset.passes,
                       preset.dropout, plan.seed);
  }

  static Optimiser optimiser_of(const Preset& preset) {
    if (preset.adam_rate == 0) return {};
    Optimiser steady = Optimiser::adam(preset.adam_rate);
    steady.scheduled = false;
    return steady;
  }

  const Preset& preset_;
  const SongSet& songs_;
  const SongCode& code_;
  const SongNetwork& network_;
  std::uint64_t seed_;
  double notes_a_token_;
  std::vector<std::vector<Token>> waiting_;  // of each lane, from the last token that it read
  std::vector<Layers::Memory> memories_;
};

/// The file of a finished run also says how long that took.
TensorFile train_or_recall(SongLesson& lesson, const TrainingPlan& plan) {
  if (!plan.output.empty() && !plan.force && exists(plan.output) && !exists(plan.checkpoint_path())) {
    const std::string name = plan.output.string();
    TensorFile file =
        decode_tensor_file(read_file(plan.output, most_tensor_file_bytes), name, variant_format, 1);
    if (file.metadata["job"] != lesson.outline.job || !file.metadata.contains("seconds") ||
        !same_shapes(file.tensors, lesson.outline.first_weights)) {
      throw UserError("{} is from another job ({}): choose another folder, or add --force", name,
                      file.metadata["job"]);
    }
    return file;
  }
  Trained trained = run_training(lesson, plan);
  TensorFile file{
      {{"job", lesson.outline.job}, {"seconds", fmt::format("{}", trained.progress.stepping_seconds)}},
      std::move(trained.weights)};
  if (!plan.output.empty())
    write_file(plan.output, encode_tensor_file(file, variant_format, 1, Precision::single));
  return file;
}

}  // namespace

SongSet::SongSet(std::vector<Song> songs) : all(std::move(songs)) {
  if (all.size() < 20) throw UserError("{} songs are too few to hold some out: give 20 or more", all.size());
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [](std::size_t index) { return mix(index, 0); });
  for (std::size_t i = 0; i < order.size(); ++i)
    of[i % 10 == 0 ? validation : i % 10 == 1 ? test : training].push_back(all[order[i]]);
}

Outcome try_variant(const Variant& variant, const Preset& preset, const SongSet& songs,
                    const TrainingPlan& plan, const SongSampling& sampling) {
  prepare_torch();
  const at::Device device = torch_device(plan.device);
  const SongCode code(songs.all, variant.encoding);
  const SongNetwork network(variant, preset, code, device);
  SongLesson lesson(variant, preset, songs, code, network, plan);
  TensorFile file = train_or_recall(lesson, plan);
  const Parameters parameters = to_parameters(file.tensors, device);
  Outcome outcome{.training_seconds = parse_number(file.metadata["seconds"]).value_or(0),
                  .test_bits = lesson.nats_of_each(parameters, songs.of[test]),
                  .songs = network.compose(parameters, sampling, mix(plan.seed, 2))};
  for (double& bits : outcome.test_bits) bits /= std::numbers::ln2;
  for (const auto& [name, tensor] : file.tensors) outcome.weights += tensor.values.size();
  return outcome;
}

}  // namespace tarrean
