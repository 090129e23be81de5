#pragma once

#include <array>

#include "model/pulse/rhythm_memory.h"
#include "model/pulse/soft_bins.h"
#include "model/recurrent/cells.h"

namespace tarrean {

/// The next interval: a mixture of logistic distributions over its logarithm, one about each guess.
struct IntervalOdds {
  // From the network's outputs to a part's centre and spread. Training uses the same numbers.
  static constexpr float shift_scale = 0.3F, least_spread = 0.005F, usual_log_spread = -2.5F;

  std::array<float, RhythmFeatures::guess_count> weights{}, centres{}, spreads{};

  /// The probability that the next onset comes within `seconds`.
  double within(double seconds) const;
};

/// Where an onset lies in its beat, and how long the beat is. Each sums to 1.
struct BeatOdds {
  static constexpr int phase_bins = 24;  // from the beat on, so halves, thirds and quarters fall on bins
  static constexpr LogScale period_scale{0.27, 1.15, 32};  // seconds

  std::array<float, phase_bins> phase{};
  std::array<float, period_scale.bins> period{};
};

/// The LSTM behind `pulse` and `next_onset`. It takes one step an onset:
///
///     entry = relu(W inputs);  hidden = lstm(entry);  outputs = W relu(W [entry, hidden])
class PulseNetwork {
 public:
  static constexpr std::string_view file_format = "Tarrean pulse";
  static constexpr int file_version = 1;
  static constexpr int entry_units = 96, lstm_units = 128, exit_units = 128;
  /// The mixture's logits, shifts and log spreads; then the logits of phase and of period.
  static constexpr int output_count =
      3 * RhythmFeatures::guess_count + BeatOdds::phase_bins + BeatOdds::period_scale.bins;

  struct State {
    std::array<float, lstm_units> hidden{}, memory{};
  };
  struct Odds {
    IntervalOdds interval;
    BeatOdds beat;
  };

  /// Throws UserError for weights of other sizes.
  explicit PulseNetwork(const Tensors& weights);
  static const PulseNetwork& shipped();

  Odds step(const RhythmFeatures& features, State& state) const;

 private:
  Linear entry_;
  LstmCell lstm_;
  Linear exit_, outputs_;
};

}  // namespace tarrean
