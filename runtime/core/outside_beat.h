#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/time.h"

namespace tarrean {

/// Where another's clock stands: MIDI clock, or Ableton Link. Its bar lines lie at multiples of `bar`.
struct OutsideBeat {
  bool running = false;
  Instant time{};
  double quarters = 0;  // its position at `time`
  double bpm = 120;
  double bar = 4;         // in quarter notes
  bool in_doubt = false;  // its latest clocks do not fit, and may be the first of a new tempo

  double quarters_at(Instant then) const noexcept { return quarters + to_seconds(then - time) * bpm / 60; }
  Instant when(double position) const noexcept {
    return time + from_seconds((position - quarters) * 60 / bpm);
  }
  bool operator==(const OutsideBeat&) const = default;
};

/// How the sequencer keeps time with others.
struct Sync {
  std::optional<OutsideBeat> outside;  // followed, in place of the tempo control
  bool sends_clock = false;

  bool operator==(const Sync&) const = default;
};

/// Keeps our position on an outside beat. Whole bars do not count, so a loop over them goes unnoticed.
class BeatChase {
 public:
  /// The first of its bar lines that we can still meet.
  static double next_entry(const OutsideBeat& beat, Instant now) noexcept {
    return beat.bar * std::ceil(beat.quarters_at(now - latest_entry) / beat.bar);
  }

  void enter(double entry, Ticks our_line) noexcept { offset_ = quarters_of(our_line) - entry; }

  /// Whether it has jumped, so that we must wait for a bar line again.
  bool is_lost(const OutsideBeat& beat, Instant time, Ticks position) const noexcept {
    return std::abs(lag(beat, time, position)) > furthest;
  }

  /// The tempo that closes the gap, when we reach `position` at `time`.
  double tempo(const OutsideBeat& beat, Instant time, Ticks position) const noexcept {
    return beat.bpm * (1 + std::clamp(lag(beat, time, position) / closing, -0.3, 0.3));
  }

 private:
  /// A Start is heard only after its downbeat, and an output's latency comes on top.
  static constexpr Duration latest_entry = std::chrono::milliseconds(200);
  /// In quarter notes. A song position moves by at least 0.25.
  static constexpr double furthest = 0.23, closing = 0.25;

  static double quarters_of(Ticks ticks) noexcept { return double(ticks.count) / double(quarter_note.count); }
  double lag(const OutsideBeat& beat, Instant time, Ticks position) const noexcept {
    return std::remainder(beat.quarters_at(time) + offset_ - quarters_of(position), beat.bar);
  }

  double offset_ = 0;  // our position, less its
};

}  // namespace tarrean
