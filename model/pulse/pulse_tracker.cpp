#include "model/pulse/pulse_tracker.h"

#include <functional>

namespace tarrean {
namespace {

constexpr int onsets_to_show_a_beat = 3;
constexpr double least_confidence = 0.2;
constexpr double coasting = 2.5;  // seconds for which the beat goes on after the last onset
/// A beat that is found too near to tell in time is told late, by at most so many seconds.
constexpr double most_lateness = 0.04;
constexpr double shortest_beat = 0.6;  // in periods

}  // namespace

void PulseTracker::hear(double time, double known_at, double strength) {
  if (time <= last_onset_) return;
  double interval = time - last_onset_;
  if (interval > RhythmMemory::longest_interval) {
    run_ = {BeatBelief(habits_)};
    interval = 0;
  }
  last_onset_ = time;
  const PulseNetwork::Odds odds = network_->step(run_.memory.hear(interval, strength), run_.state);
  run_.belief.hear(interval, odds.beat);
  run_.onsets = std::min(run_.onsets + 1, onsets_to_show_a_beat);

  planned_.clear();
  if (run_.onsets == 1) return;
  plan_onsets(odds.interval, known_at - time, onset_plan_);
  for (const PlannedOnset& onset : onset_plan_)
    planned_.push_back({false, time + onset.after, onset.likelihood});
  if (run_.onsets == onsets_to_show_a_beat) plan_beats(time, known_at);
  std::ranges::sort(planned_, std::greater(), &Prediction::time);
}

void PulseTracker::plan_beats(double time, double known_at) {
  const BeatBelief::Beat beat = run_.belief.likeliest();
  if (beat.confidence < least_confidence) return;
  const double soonest = known_at + prediction_lead;
  for (int count = 0;; ++count) {
    const double due = time + (count - beat.phase) * beat.period;
    if (due > time + coasting) return;
    if (due < soonest - most_lateness || due < last_beat_ + shortest_beat * beat.period) continue;
    planned_.push_back({true, std::max(due, soonest), beat.confidence});
  }
}

std::optional<PulseTracker::Prediction> PulseTracker::take_due(double now) {
  if (planned_.empty() || planned_.back().told_at() > now) return std::nullopt;
  const Prediction due = planned_.back();
  planned_.pop_back();
  if (due.is_beat) last_beat_ = due.time;
  return due;
}

}  // namespace tarrean
