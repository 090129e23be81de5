#include "model/pulse/pulse_network.h"

#include "base/user_error.h"
#include "model/recurrent/activations.h"
#include "model/weights/shipped_files.h"

namespace tarrean {

double IntervalOdds::within(double seconds) const {
  if (seconds <= 0) return 0;
  const auto at = float(std::log(seconds));
  double sum = 0;
  for (std::size_t part = 0; part < weights.size(); ++part) {
    sum += weights[part] / (1 + std::exp(std::clamp((centres[part] - at) / spreads[part], -30.0F, 30.0F)));
  }
  return sum;
}

PulseNetwork::PulseNetwork(const Tensors& weights)
    : entry_(weights, "entry"),
      lstm_(weights, "lstm"),
      exit_(weights, "exit"),
      outputs_(weights, "heads.out") {
  if (!entry_.maps(RhythmFeatures::input_count, entry_units) || lstm_.inputs() != entry_units ||
      lstm_.units() != lstm_units || !exit_.maps(entry_units + lstm_units, exit_units) ||
      !outputs_.maps(exit_units, output_count)) {
    throw UserError("the pulse network's weights are of other sizes: train it again");
  }
}

const PulseNetwork& PulseNetwork::shipped() {
  constexpr std::string_view name = "pulse.safetensors";
  static const PulseNetwork network(
      decode_tensor_file(shipped_weights(name), name, file_format, file_version).tensors);
  return network;
}

PulseNetwork::Odds PulseNetwork::step(const RhythmFeatures& features, State& state) const {
  std::array<float, entry_units + lstm_units> both;
  const std::span entry = std::span(both).first(entry_units);
  entry_.apply(features.inputs, entry);
  rectify(entry);
  lstm_.step(entry, state.hidden, state.memory);
  std::ranges::copy(state.hidden, both.begin() + entry_units);
  std::array<float, exit_units> exit;
  exit_.apply(both, exit);
  rectify(exit);
  std::array<float, output_count> outputs;
  outputs_.apply(exit, outputs);

  Odds odds;
  const float* next = outputs.data();
  const auto take = [&](std::span<float> values) {
    std::copy_n(next, values.size(), values.begin());
    next += values.size();
    return values;
  };
  softmax(take(odds.interval.weights));
  for (int guess = 0; float& centre : take(odds.interval.centres)) {
    centre = features.guesses[guess++] + IntervalOdds::shift_scale * centre;
  }
  for (float& spread : take(odds.interval.spreads)) {
    spread = IntervalOdds::least_spread + std::exp(spread + IntervalOdds::usual_log_spread);
  }
  softmax(take(odds.beat.phase));
  softmax(take(odds.beat.period));
  return odds;
}

}  // namespace tarrean
