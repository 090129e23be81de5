#include "model/train/elements/pulse_lesson.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "model/pulse/pulse_network.h"
#include "model/train/elements/sets/time_warp.h"
#include "model/train/elements/small_layers.h"

namespace tarrean {
namespace {

constexpr int onsets_a_lane = 80, pulse_lanes = 48;
constexpr int guesses = RhythmFeatures::guess_count,
              beat_bins = BeatOdds::phase_bins + BeatOdds::period_scale.bins;
/// An interval counts as foreseen to within so many seconds, so that nothing is spent on finer timing.
constexpr float fine_enough = 0.015F;
constexpr double beat_weight = 0.5;

/// All [onsets, lanes, width]. What no onset fills stays zero, and counts for nothing.
struct PulseBatch {
  static Tensor of_width(int width) {
    return {{onsets_a_lane, pulse_lanes, width},
            std::vector<float>(std::size_t(onsets_a_lane) * pulse_lanes * width)};
  }
  Tensor inputs = of_width(RhythmFeatures::input_count), guessed = of_width(guesses);
  Tensor bounds = of_width(2);  // of the next interval, in log seconds
  Tensor beat = of_width(beat_bins), filled = of_width(1);

  void add(int lane, const PlayedOnsets& played, bool with_strengths, bool with_oscillators);
};

void mark_beat(std::span<float> bins, const std::vector<double>& beats, double time) {
  const std::span phase = bins.first(BeatOdds::phase_bins), period = bins.subspan(BeatOdds::phase_bins);
  if (beats.empty()) {
    for (const auto& part : {phase, period}) std::ranges::fill(part, 1.0F / float(part.size()));
    return;
  }
  const double place = place_of_time(beats, time);
  mark_place(phase, (place - std::floor(place)) * BeatOdds::phase_bins);
  mark_place(period, BeatOdds::period_scale.place_of(time_of_place(beats, place + 1) - time));
}

void PulseBatch::add(int lane, const PlayedOnsets& played, bool with_strengths, bool with_oscillators) {
  RhythmMemory memory;
  for (int i = 0; i < std::min<int>(onsets_a_lane, int(played.onsets.size()) - 1); ++i) {
    const auto row = [&](Tensor& tensor) {
      const std::size_t width = tensor.shape[2];
      return std::span(tensor.values).subspan((i * pulse_lanes + lane) * width, width);
    };
    const double time = played.onsets[i], next = played.onsets[i + 1] - time;
    const RhythmFeatures features =
        memory.hear(time - played.onsets[std::max(i - 1, 0)], with_strengths ? played.strengths[i] : 1);
    std::ranges::copy(features.inputs, row(inputs).begin());
    if (!with_oscillators) std::fill_n(row(inputs).begin(), 2 * RhythmFeatures::oscillator_bands, 0.0F);
    std::ranges::copy(features.guesses, row(guessed).begin());
    row(bounds)[0] = std::log(float(next) - fine_enough);
    row(bounds)[1] = std::log(float(next) + fine_enough);
    mark_beat(row(beat), played.beats, time);
    row(filled)[0] = 1;
  }
}

}  // namespace

Tensors first_pulse_weights(std::uint64_t seed) {
  using Sizes = PulseNetwork;
  Random random(seed);
  Tensors weights;
  add_linear(weights, "entry", RhythmFeatures::input_count, Sizes::entry_units, random, 2);
  add_recurrent(weights, "lstm", Recurrence::lstm, Sizes::entry_units, Sizes::lstm_units, random);
  add_linear(weights, "exit", Sizes::entry_units + Sizes::lstm_units, Sizes::exit_units, random, 1.4);
  add_linear(weights, "heads.out", Sizes::exit_units, Sizes::output_count, random, 0.2);
  return weights;
}

at::Tensor pulse_outputs(const Parameters& parameters, const at::Tensor& inputs) {
  const at::Tensor entry = apply_linear(parameters, "entry", inputs).relu();
  const at::Tensor both = at::cat({entry, apply_recurrent(parameters, "lstm", entry)}, 2);
  return apply_linear(parameters, "heads.out", apply_linear(parameters, "exit", both).relu());
}

PulseLesson::PulseLesson(BySplit<Rhythm> drumming, BySplit<Rhythm> scores, bool oscillators,
                         std::uint64_t seed)
    : Lesson({.job = std::string("pulse") + (oscillators ? "" : " without oscillators"),
              .first_weights = first_pulse_weights(seed),
              .item = "onset",
              .items_a_step = onsets_a_lane * pulse_lanes,
              .items_a_pass = 1e6,  // about as many as the sets hold
              .counted = "beat and interval",
              .assessments = 12}),
      drumming_(std::move(drumming)),
      scores_(std::move(scores)),
      oscillators_(oscillators),
      seed_(seed) {}

BatchLoss PulseLesson::batch_loss(const Parameters& parameters, Split split, std::uint64_t seed) const {
  PulseBatch batch;
  Random random(seed);
  for (int lane = 0; lane < pulse_lanes; ++lane) {
    const double draw = random.uniform();
    const PlayedOnsets played =
        draw < 0.2 ? tapped(onsets_a_lane, random)
                   : warped(random.pick((draw < 0.4 ? drumming_ : scores_)[split]), onsets_a_lane, random);
    batch.add(lane, played, random.chance(0.5), oscillators_);
  }
  const auto placed = [&](const Tensor& tensor) { return to_torch(tensor, device_of(parameters)); };
  const std::vector<at::Tensor> outputs =
      pulse_outputs(parameters, placed(batch.inputs))
          .to(at::kFloat)
          .split_with_sizes({guesses, guesses, guesses, BeatOdds::phase_bins, BeatOdds::period_scale.bins},
                            2);

  const at::Tensor centres = placed(batch.guessed) + IntervalOdds::shift_scale * outputs[1];
  const at::Tensor sharpness =
      ((outputs[2] + IntervalOdds::usual_log_spread).exp() + IntervalOdds::least_spread).reciprocal();
  const at::Tensor bounds = placed(batch.bounds), filled = placed(batch.filled);
  const auto below = [&](int bound) {
    return ((bounds.narrow(2, bound, 1) - centres) * sharpness).clamp(-30, 30).sigmoid();
  };
  const at::Tensor foreseen = (outputs[0].softmax(2) * (below(1) - below(0))).sum(2, true) + 1e-6;
  const at::Tensor beat =
      at::cat({outputs[3].log_softmax(2), outputs[4].log_softmax(2)}, 2) * placed(batch.beat);
  return {-(foreseen.log() * filled).sum() - beat_weight * beat.sum(), filled.sum().item<double>()};
}

BatchLoss PulseLesson::loss(const Parameters& parameters, std::int64_t step, int /*piece*/) {
  return batch_loss(parameters, training, mix(seed_, step));
}

Loss PulseLesson::assess(const Parameters& parameters) {
  Loss sum;
  for (int batch = 0; batch < 8; ++batch) {
    const BatchLoss part = batch_loss(parameters, validation, batch);
    sum += {part.nats.item<double>(), part.count};
  }
  return sum;
}

std::string PulseLesson::encode(const Tensors& weights) const {
  const char* const sets =
      "Groove MIDI Dataset (CC BY 4.0); Mutopia Project (public domain or CC BY); OpenScore Lieder (CC0 1.0)";
  return encode_tensor_file({{{"sets", sets}}, weights}, PulseNetwork::file_format,
                            PulseNetwork::file_version, Precision::half);
}

}  // namespace tarrean
