// How the sequencer stops for an outside clock, and comes in again.

#include <algorithm>

#include "runtime/core/sequencer_parts.h"

namespace tarrean {

void Sequencer::follow(Instant now) {
  Timeline& timeline = playhead_.timeline;
  const std::optional<OutsideBeat>& beat = sync_.outside;
  if (beat && !playhead_.stopped) {
    const bool has_begun = next_tempo_point_ > Ticks{0};
    const Ticks reached = timeline.position_at(now);
    if (!has_begun || !beat->running || chase_.is_lost(*beat, now, reached)) stop(now);
  }
  if (!playhead_.stopped) return;
  accents_.forget();
  if (const Cue* cue = next_cue(); now >= start_again_at_ && cue && cue->position == entry_) {
    // That bar has begun in the composer's mind, so it is left out too.
    if (const auto* bar = std::get_if<BarStart>(&cue->what)) wait_at(entry_ + bar_ticks(bar->metre));
    cues_->new_piece_step = playhead_.steps_wanted - 1;
    start_again_at_ = Instant::max();
  }
  timeline.place(entry_, now);
  for (const Cue* cue; (cue = next_cue()) && cue->position < entry_; cues_->pop()) play(*cue, now);
  if (beat) {
    const double entry = BeatChase::next_entry(*beat, now);
    if (!beat->running || beat->when(entry) > now) return;
    chase_.enter(entry, entry_);
    timeline.place(entry_, beat->when(entry));
  }
  playhead_.stopped = false;
}

void Sequencer::stop(Instant now) {
  const Event event = event_now(now);
  release_all(event);
  handed_until_ = std::max(handed_until_, now);  // the next entry may lie in the past
  // The pedals go down again over silence.
  send_held_pedals(event, true);
  Ticks untouched = next_tempo_point_;
  if (next_tempo_point_ > entry_) {
    untouched = std::max(untouched, playhead_.bar_began + Ticks{1});
    if (sync_.sends_clock) send_clock(event_at(position_), false);
    start_again_at_ = now + longest_pause;
  }
  wait_at(playhead_.bar_began + round_up(untouched - playhead_.bar_began, bar_ticks(playhead_.bar.metre)));
  playhead_.stopped = true;
}

void Sequencer::wait_at(Ticks bar_line) {
  entry_ = piece_began_ = next_clock_ = next_tempo_point_ = bar_line;
  playhead_.steps_wanted = std::max(playhead_.steps_wanted, bar_line.count / grid_step.count + 1);
}

}  // namespace tarrean
