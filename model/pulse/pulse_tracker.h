#pragma once

#include <optional>
#include <vector>

#include "model/pulse/beat_belief.h"
#include "model/pulse/onset_plan.h"

namespace tarrean {

/// From onsets to predictions of the next one and of the beats behind them. It is handed all its times, in
/// seconds, and works only when an onset comes.
class PulseTracker {
 public:
  struct Prediction {
    bool is_beat = false;  // or else an onset
    double time = 0;
    double likelihood = 0;

    double told_at() const { return time - prediction_lead; }
  };

  /// The network must outlive it.
  PulseTracker(const PulseNetwork& network, const PulseHabits& habits)
      : network_(&network), habits_(habits) {}

  /// An onset at `time`, with a strength from 0 to 1. Take what is due by `known_at` first.
  void hear(double time, double known_at, double strength);

  /// The next prediction that is told by `now`. They do not depend on how often this is called.
  std::optional<Prediction> take_due(double now);

 private:
  void plan_beats(double time, double known_at);

  /// All that a long silence wipes out.
  struct Run {
    BeatBelief belief;
    RhythmMemory memory;
    PulseNetwork::State state;
    int onsets = 0;  // counted only as far as it matters
  };

  const PulseNetwork* network_;
  PulseHabits habits_;
  Run run_{BeatBelief(habits_)};
  double last_onset_ = -HUGE_VAL, last_beat_ = -HUGE_VAL;
  std::vector<PlannedOnset> onset_plan_;
  std::vector<Prediction> planned_;  // the latest first
};

}  // namespace tarrean
