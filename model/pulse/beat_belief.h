#pragma once

#include <array>

#include "model/pulse/pulse_network.h"

namespace tarrean {

/// How a pulse is expected to behave.
struct PulseHabits {
  /// Standard deviations after one second: of the period's logarithm, and of the phase in beats.
  double period_drift, phase_drift;
  double fresh_start;  // the chance, each second, of an altogether new pulse
  /// The network remembers too, so its judgements repeat each other and may count for less than whole
  /// evidence: those of phase for each onset, those of period for each second.
  double trust_in_phase, trust_in_period;
};
/// Taps and notes are exact, and their tempo is free. A dancer's movements are rough, and their tempo steady.
inline constexpr PulseHabits free_playing{0.04, 0.03, 0.002, 1, 0.7},
    steady_dancing{0.01, 0.015, 1e-5, 0.4, 0.2};

/// The network judges each onset by itself, and may waver between a beat and its half. This joins its
/// judgements into one steady pulse: a Bayesian filter over a grid of periods and phases.
class BeatBelief {
 public:
  struct Beat {
    double period = 0;      // seconds
    double phase = 0;       // of the latest onset, in beats after the beat
    double confidence = 0;  // the share of the belief that lies near them
  };

  explicit BeatBelief(const PulseHabits& habits) : habits_(habits) {}

  /// An onset, `interval` seconds after the one before.
  void hear(double interval, const BeatOdds& odds);

  Beat likeliest() const;

 private:
  static constexpr int phases = 48;
  static constexpr LogScale periods{BeatOdds::period_scale.least, BeatOdds::period_scale.most, 64};
  using Row = std::array<float, phases>;

  void move_on(double seconds);
  void blur_periods(float variance);

  PulseHabits habits_;
  std::array<Row, periods.bins> belief_{};
};

}  // namespace tarrean
