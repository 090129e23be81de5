#include "model/train/elements/sets/predictors.h"

#include "model/pulse/pulse_tracker.h"

namespace tarrean {

Foreseen foreseen_by_tracker(const PulseNetwork& network, const PlayedOnsets& played) {
  Foreseen foreseen;
  PulseTracker tracker(network, free_playing);
  for (std::size_t i = 0; i < played.onsets.size(); ++i) {
    while (const auto due = tracker.take_due(played.onsets[i]))
      (due->is_beat ? foreseen.beats : foreseen.onsets).push_back(due->time);
    tracker.hear(played.onsets[i], played.onsets[i], played.strengths[i]);
  }
  return foreseen;
}

Foreseen foreseen_by_repeating(const PlayedOnsets& played) {
  Foreseen foreseen;
  for (std::size_t i = 1; i + 1 < played.onsets.size(); ++i) {
    foreseen.onsets.push_back(played.onsets[i] +
                              std::max(prediction_lead, played.onsets[i] - played.onsets[i - 1]));
  }
  std::ranges::sort(foreseen.onsets);
  return foreseen;
}

}  // namespace tarrean
