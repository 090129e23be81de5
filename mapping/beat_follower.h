#pragma once

#include <deque>
#include <optional>

#include "base/time.h"
#include "mapping/beat_pulse.h"

namespace tarrean {

struct BeatSettings {
  /// Quarter notes a minute. Events that come slower or faster are folded in by doubles and halves.
  double slowest = 60;
  double fastest = 200;
  /// How long the output takes to sound. The beat is played this much before the event.
  Duration latency{};
  /// Events a minute to draw the player toward, by playing at most `lead` faster or slower than they go.
  std::optional<double> target;
  double lead = 0.02;
  /// How long the beat goes on once the events have stopped.
  Duration coast = std::chrono::seconds(15);

  bool operator==(const BeatSettings&) const = default;
};

/// Locks the music's tempo and phase to steps or heartbeats. It is handed all its times.
/// The events' rate is folded into the range of tempos by doubles and halves. An error of phase adds to that
/// tempo, no more than can be braked again in time. The tempo moves quickly while it catches a new rate, and
/// within a few bpm a second after that.
class BeatFollower {
 public:
  explicit BeatFollower(const BeatSettings& settings = {}) : settings_(settings) {}

  /// An event that happened at `time` and that its detector announced at `known_at`, be that earlier.
  void hear(Instant time, Instant known_at);

  /// The quarter notes a minute to play from `now`, when the music stands at `quarters`. Call it every
  /// 10 ms or so and apply it as it is. Empty until the events have shown a pulse, and again when it has
  /// coasted for as long as it may.
  std::optional<double> tempo(Instant now, double quarters);

  /// Instead of `tempo`, while something else sets it: the pulse is then caught afresh, with no jump.
  void stand_by(Instant now, double quarters);

  void lead_toward(std::optional<double> target, double lead) {
    settings_.target = target;
    settings_.lead = lead;
  }

 private:
  struct Playing {
    double time = 0, quarters = 0;
    std::optional<double> bpm;
  };
  struct TempoSpan {
    double from = 0, slowest = 0, fastest = 0;
  };

  void catch_from(double now);
  double events_per_quarter(double event_rate) const;
  double phase_correction(double now, double quarters, double bpm, double present) const;
  double wanted_tempo(double now, double quarters, std::optional<double> present);
  double room_above(double bpm) const;
  double room_below(double bpm) const;
  double within_a_seconds_reach(double now, double bpm);

  BeatSettings settings_;
  BeatPulse pulse_;
  double fold_ = 1;  // events a quarter note
  double landing_at_ = 0, catching_until_ = 0;
  Instant pulse_heard_at_{};
  std::optional<Playing> playing_;
  std::deque<TempoSpan> last_second_;
};

}  // namespace tarrean
