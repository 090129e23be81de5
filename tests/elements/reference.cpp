// The engine's recurrent networks against LibTorch's.

#include <ATen/ops/gru.h>

#include "base/user_error.h"
#include "model/chords/chord_network.h"
#include "model/pulse/pulse_network.h"
#include "model/train/backend.h"
#include "model/train/elements/pulse_lesson.h"
#include "model/train/elements/sets/time_warp.h"
#include "model/train/elements/small_layers.h"
#include "model/weights/shipped_files.h"
#include "tests/elements/checks.h"

namespace tarrean {
namespace {

constexpr int steps = 200, inputs = 45, units = 64;

Tensor random_tensor(std::vector<std::int64_t> shape, double size, Random& random) {
  Tensor tensor{std::move(shape)};
  std::int64_t count = 1;
  for (const std::int64_t side : tensor.shape) count *= side;
  while (count-- > 0) tensor.values.push_back(float(random.between(-size, size)));
  return tensor;
}

Tensors random_cell(int gates, Random& random) {
  return {{"cell.weight_ih_l0", random_tensor({gates * units, inputs}, 0.3, random)},
          {"cell.weight_hh_l0", random_tensor({gates * units, units}, 0.2, random)},
          {"cell.bias_ih_l0", random_tensor({gates * units}, 0.5, random)},
          {"cell.bias_hh_l0", random_tensor({gates * units}, 0.5, random)}};
}

double largest_difference(std::span<const float> ours, const float* theirs) {
  double largest = 0;
  for (const float value : ours) largest = std::max<double>(largest, std::abs(value - *theirs++));
  return largest;
}

TEST_CASE("the GRU and LSTM cells agree with LibTorch over 200 steps") {
  prepare_torch();
  Random random(1);
  const Tensor sequence = random_tensor({steps, 1, inputs}, 1, random);
  const Tensors gru_weights = random_cell(3, random), lstm_weights = random_cell(4, random);
  const at::Tensor given = to_torch(sequence, at::kCPU);
  const Parameters of = to_parameters(gru_weights);
  const Tensor gru_truth =
      from_torch(std::get<0>(at::gru(given, given.new_zeros({1, 1, units}),
                                     {of.at("cell.weight_ih_l0"), of.at("cell.weight_hh_l0"),
                                      of.at("cell.bias_ih_l0"), of.at("cell.bias_hh_l0")},
                                     true, 1, 0, false, false, false)));
  const Tensor lstm_truth = from_torch(apply_recurrent(to_parameters(lstm_weights), "cell", given));

  const GruCell gru(gru_weights, "cell");
  const LstmCell lstm(lstm_weights, "cell");
  std::array<float, units> gru_hidden{}, hidden{}, memory{};
  for (int step = 0; step < steps; ++step) {
    const std::span input = std::span(sequence.values).subspan(step * inputs, inputs);
    gru.step(input, gru_hidden);
    lstm.step(input, hidden, memory);
    REQUIRE(largest_difference(gru_hidden, &gru_truth.values[step * units]) < 0.03);
    REQUIRE(largest_difference(hidden, &lstm_truth.values[step * units]) < 0.03);
  }
}

TEST_CASE("weights of the wrong shape are refused") {
  Random random(1);
  Tensors weights = random_cell(3, random);
  CHECK_THROWS_AS(LstmCell(weights, "cell"), UserError);
  CHECK_THROWS_AS(GruCell(weights, "cell", 1), UserError);
  weights["cell.bias_hh_l0"] = random_tensor({7}, 1, random);
  CHECK_THROWS_AS(GruCell(weights, "cell"), UserError);
}

template <class Network>
Tensors shipped_tensors(std::string_view name) {
  return decode_tensor_file(shipped_weights(name), name, Network::file_format, Network::file_version).tensors;
}

TEST_CASE("the shipped pulse network gives LibTorch's odds in the engine") {
  prepare_torch();
  Random random(2);
  const PlayedOnsets played = tapped(steps, random);
  RhythmMemory memory;
  PulseNetwork::State state;
  Tensor sequence{{steps, 1, RhythmFeatures::input_count}};
  std::vector<PulseNetwork::Odds> ours;
  for (int i = 0; i < steps; ++i) {
    const RhythmFeatures features = memory.hear(played.onsets.at(i) - played.onsets[std::max(i - 1, 0)], 1);
    sequence.values.insert(sequence.values.end(), features.inputs.begin(), features.inputs.end());
    ours.push_back(PulseNetwork::shipped().step(features, state));
  }
  const at::Tensor outputs = pulse_outputs(to_parameters(shipped_tensors<PulseNetwork>("pulse.safetensors")),
                                           to_torch(sequence, at::kCPU));
  double differences = 0;
  for (int i = 0; i < steps; ++i) {
    const auto compare = [&](std::span<const float> odds, int first) {
      differences += largest_difference(
          odds, from_torch(outputs[i][0].narrow(0, first, std::ssize(odds)).softmax(0)).values.data());
    };
    compare(ours[i].interval.weights, 0);
    compare(ours[i].beat.phase, 3 * RhythmFeatures::guess_count);
    compare(ours[i].beat.period, 3 * RhythmFeatures::guess_count + BeatOdds::phase_bins);
  }
  CHECK(differences / (3 * steps) < 0.01);
}

TEST_CASE("the shipped chord network gives LibTorch's odds in the engine") {
  prepare_torch();
  Random random(3);
  Tensor sequence{{steps, 1, span_feature_count}};
  std::vector<float> ours;
  std::array<float, 128> hidden{}, memory{};
  for (int i = 0; i < steps; ++i) {
    std::vector<MelodyNote> notes;
    while (notes.size() < 4)
      notes.push_back({double(notes.size()), 1, random.pick(std::array{60, 62, 64, 65, 67, 69, 71})});
    const SpanFeatures features = features_of({.notes = notes});
    sequence.values.insert(sequence.values.end(), features.begin(), features.end());
    std::ranges::copy(ChordNetwork::shipped().step(features, hidden, memory), std::back_inserter(ours));
  }
  const at::Tensor logits = one_layer_logits(
      to_parameters(shipped_tensors<ChordNetwork>("chords.safetensors")), to_torch(sequence, at::kCPU));
  CHECK(largest_difference(ours, from_torch(logits.softmax(2)).values.data()) < 0.03);
}

}  // namespace
}  // namespace tarrean
