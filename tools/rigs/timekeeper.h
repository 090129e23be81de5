#pragma once

#include <utility>

#include "runtime/core/event.h"
#include "runtime/core/levels.h"
#include "tools/rigs/note_ledger.h"

namespace tarrean {

/// An output for a simulated clock. It sums the tempo map in arithmetic of its own, and holds each note to
/// that.
class Timekeeper final : public Output {
 public:
  explicit Timekeeper(const Instant& now) : now_(now) {}

  void play(const Event& event) override {
    if (const auto* tempo = std::get_if<Tempo>(&event.what)) {
      anchor_time_ = exactly(event.position);
      anchor_ = event.position;
      tempo_ = *tempo;
    }
    const auto* message = std::get_if<MidiMessage>(&event.what);
    if (!message) return;
    ledger.hear(*message, now_);
    // A voice answers a gesture, between the ticks.
    if (message->type() != MidiMessage::note_on || !part_on(message->channel())) return;
    latest = std::max(latest, now_ - event.time);
    if (now_ != event.time) return;
    const Duration error =
        now_ -
        Duration(std::int64_t((exactly(event.position) + quarter_note.count - 1) / quarter_note.count));
    if (std::exchange(suspended_, false)) postponed_ = error;
    drift = std::max(drift, std::chrono::abs(error - postponed_));
  }

  /// After a suspension the music rightly goes on from where it stopped.
  void allow_for_suspension() { suspended_ = true; }

  NoteLedger ledger;
  Duration drift{};   // the worst
  Duration latest{};  // that a note was played after its time

 private:
  /// In nanoseconds times the ticks of a quarter note.
  __int128_t exactly(Ticks position) const {
    return anchor_time_ + __int128_t((position - anchor_).count) * tempo_.microseconds_a_quarter * 1000;
  }

  const Instant& now_;
  Tempo tempo_;
  Ticks anchor_;
  __int128_t anchor_time_ = 0;
  bool suspended_ = false;
  Duration postponed_{};
};

}  // namespace tarrean
