#include "model/train/elements/chord_lesson.h"

#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/dropout.h>

#include "model/chords/chord_network.h"
#include "model/train/elements/sets/resonance.h"

namespace tarrean {
namespace {

constexpr int chord_units = 96, chord_lanes = 64;

int chord_inputs(bool oscillators) { return span_feature_count + (oscillators ? resonance_count : 0); }

double spans_in(const std::vector<HarmonisedTune>& tunes) {
  double count = 0;
  for (const HarmonisedTune& tune : tunes) count += double(tune.spans.size());
  return count;
}

}  // namespace

ChordLesson::ChordLesson(const BySplit<HarmonisedTune>& tunes, Variant variant, std::uint64_t seed)
    : Lesson({.job = "chords",
              .first_weights = one_layer_weights(variant.recurrence, chord_inputs(variant.oscillators),
                                                 chord_units, triad_count, seed),
              .optimiser = {.muon_rate = 0, .adam_rate = 0.008, .weight_decay = 0.1},
              .item = "chord",
              .items_a_step = chord_lanes * longest_chord_window,
              .items_a_pass = spans_in(tunes[training]),
              .counted = "chord"}),
      tunes_(tunes),
      variant_(variant),
      seed_(seed) {
  for (std::size_t tune = 0; tune < tunes[training].size(); ++tune) {
    for (std::size_t first = 0; first + longest_chord_window <= tunes[training][tune].spans.size(); ++first) {
      // Tunes are scored from their first bar, and phrases come in fours.
      if (first % 4 == 0) starts_.push_back({tune, first});
    }
  }
  for (int split = 0; variant.oscillators && split < split_count; ++split) {
    for (const HarmonisedTune& tune : tunes[split]) resonance_[split].push_back(resonance_of(tune));
  }
}

std::vector<ChordLesson::Window> ChordLesson::all_windows(Split split, int length) const {
  std::vector<Window> windows;
  for (std::size_t tune = 0; tune < tunes_[split].size(); ++tune) {
    for (std::size_t first = 0; first < tunes_[split][tune].spans.size(); first += length)
      windows.push_back({tune, first});
  }
  return windows;
}

ChordLesson::Batch ChordLesson::batch_of(Split split, std::span<const Window> windows, int length,
                                         Random* cutter, at::Device device) const {
  const int width = chord_inputs(variant_.oscillators);
  Tensor inputs{{length, std::ssize(windows), width}, std::vector<float>(length * windows.size() * width)};
  std::vector<std::int64_t> triads(length * windows.size(), HarmonisedTune::no_triad);
  for (std::size_t lane = 0; lane < windows.size(); ++lane) {
    const auto [index, first] = windows[lane];
    const HarmonisedTune& tune = tunes_[split][index];
    for (std::size_t span = first; span < std::min(first + length, tune.spans.size()); ++span) {
      const std::size_t row = (span - first) * windows.size() + lane;
      const double known =
          cutter && cutter->chance(0.15) ? cutter->pick(std::array{0.0, 0.01, 0.25, 0.5, 0.75}) : 1;
      float* const rest =
          std::ranges::copy(features_of(tune.span(span, known)), &inputs.values[row * width]).out;
      if (variant_.oscillators)
        std::copy_n(&resonance_[split][index][span * resonance_count], resonance_count, rest);
      triads[row] = tune.spans[span].triad;
    }
  }
  return {to_torch(inputs, device), to_torch(triads, device)};
}

BatchLoss ChordLesson::loss_of(const Parameters& parameters, const Batch& batch) {
  const at::Tensor logits = one_layer_logits(parameters, batch.inputs).flatten(0, 1);
  return {at::cross_entropy_loss(logits, batch.triads, {}, at::Reduction::Sum, HarmonisedTune::no_triad),
          batch.triads.ge(0).sum().item<double>()};
}

BatchLoss ChordLesson::loss(const Parameters& parameters, std::int64_t step, int /*piece*/) {
  Random random(mix(seed_, step));
  std::vector<Window> windows(chord_lanes);
  for (Window& window : windows) window = random.pick(starts_);
  Batch batch = batch_of(training, windows, longest_chord_window, variant_.cut_short ? &random : nullptr,
                         device_of(parameters));
  batch.inputs = at::dropout(batch.inputs, 0.1, true);
  return loss_of(parameters, batch);
}

Loss ChordLesson::assess(const Parameters& parameters) {
  const BatchLoss loss =
      loss_of(parameters, batch_of(validation, all_windows(validation, longest_chord_window),
                                   longest_chord_window, nullptr, device_of(parameters)));
  return {loss.nats.item<double>(), loss.count};
}

std::string ChordLesson::encode(const Tensors& weights) const {
  const char* const sets =
      "Open Hymnal (public domain); OpenScore Lieder (CC0 1.0); Mutopia Project (public domain or CC BY)";
  return encode_tensor_file({{{"sets", sets}}, weights}, ChordNetwork::file_format,
                            ChordNetwork::file_version, Precision::half);
}

std::vector<int> ChordLesson::predict(const Tensors& weights, int window) const {
  const std::vector<Window> windows = all_windows(test, window);
  const Batch batch = batch_of(test, windows, window, nullptr, at::kCPU);
  const Tensor best = from_torch(one_layer_logits(to_parameters(weights), batch.inputs).argmax(2).t());
  std::vector<int> triads;
  for (std::size_t lane = 0; lane < windows.size(); ++lane) {
    const std::size_t left = tunes_[test][windows[lane].tune].spans.size() - windows[lane].first;
    for (std::size_t i = 0; i < std::min<std::size_t>(window, left); ++i)
      triads.push_back(int(best.values[lane * window + i]));
  }
  return triads;
}

}  // namespace tarrean
