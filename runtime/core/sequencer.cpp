#include "runtime/core/sequencer.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/core/sequencer_parts.h"

namespace tarrean {
namespace {

constexpr Duration stopped_waking = std::chrono::milliseconds(100);
constexpr Ticks beat_notice = grid_step * 2;

}  // namespace

Sequencer::Sequencer(Output& output, Duration lookahead)
    : output_(output), lookahead_(lookahead), cues_(std::make_unique<Cues>()) {}
Sequencer::~Sequencer() = default;

void Sequencer::cue(const ComposedStep& step) {
  if (step.bar) cues_->push({step.start, *step.bar});
  const ChordName chord = ChordName::of(step.chord);
  if (chord != std::exchange(cues_->latest_chord, chord)) cues_->push({step.start, chord});
  cues_->push({step.start, Cue::StepStart{step.accent, step.damped}});
  if (step.pedal.lifts) cues_->push({step.start, Cue::PedalMove{false}});
  const Ticks halfway = step.start + Ticks{grid_step.count / 2};
  auto note = step.notes.begin();
  for (; note != step.notes.end() && note->onset < halfway; ++note) cues_->push({note->onset, *note});
  if (step.pedal.presses) cues_->push({halfway, Cue::PedalMove{true}});
  for (; note != step.notes.end(); ++note) cues_->push({note->onset, *note});
  cues_->composed_until = step.start + grid_step;
}

void Sequencer::inform(Composer& composer, std::int64_t step) {
  for (ComposedNote note; cues_->accents.pop(note);) composer.hear(note);
  if (step == cues_->new_piece_step) composer.start_again();
}

void Sequencer::set_levels(const Levels& levels, Instant now) {
  Event event = event_now(now);
  if (levels.muted != levels_.muted) cut_notes(event, levels.muted);
  event.time = levels.heard_at;
  setup_.change(levels_, levels, event);
  if (levels.accent && levels.accent != levels_.accent) accents_.hear(*levels.accent);
  if (std::exchange(levels_, levels).panics != levels.panics) panic(now);
}

void Sequencer::set_sync(const Sync& sync) {
  if (!sync_.sends_clock) next_clock_ = round_up(next_tempo_point_, MidiClock::spacing);
  sync_ = sync;
}

const Sequencer::Cue* Sequencer::next_cue() { return cues_->read_available() ? &cues_->front() : nullptr; }

/// Or a place beyond the next tempo point, if none is known.
Ticks Sequencer::next_event() {
  Ticks next = sync_.sends_clock ? next_clock_ : next_tempo_point_ + quarter_note;
  if (const ComposedNote* note = sounding_.first_to_end()) next = std::min(next, NoteEnds::end_of(*note));
  if (const Cue* cue = next_cue()) next = std::min(next, cue->position);
  return next;
}

Instant Sequencer::handover_time(Ticks position, Ticks composed) const {
  // A step that is not composed yet is not passed before its time, so that its notes keep their place. Nor is
  // anything committed while an outside clock's tempo is being found, at an entry or after a jump.
  const bool unsure = sync_.outside && (sync_.outside->in_doubt || position < entry_ + quarter_note * 2);
  const bool waits = position >= composed || unsure;
  return playhead_.timeline.when(position) - (waits ? Duration::zero() : lookahead_);
}

Instant Sequencer::next_work(Ticks event, Ticks composed) const {
  return std::min(handover_time(event, composed), playhead_.timeline.when(next_tempo_point_));
}

Instant Sequencer::next_request() const {
  const Ticks step = grid_step * playhead_.steps_wanted;
  const bool last_has_its_time = step - grid_step <= next_tempo_point_;
  if (!last_has_its_time) return Instant::max();
  const Instant time = playhead_.timeline.when(step);
  return std::clamp(playhead_.timeline.when(step - grid_step), time - composing_lead,
                    time - least_composing_lead);
}

Instant Sequencer::next_due() {
  if (!playhead_.stopped)
    return std::min(
        {next_work(next_event(), cues_->composed_until), next_request(), voices_.next_due(levels_)});
  const Instant now = playhead_.woke_at;
  if (!sync_.outside || !sync_.outside->running) return now + stopped_waking;
  return std::min(now + stopped_waking, sync_.outside->when(BeatChase::next_entry(*sync_.outside, now)));
}

void Sequencer::advance(Instant now) {
  Timeline& timeline = playhead_.timeline;
  playhead_.woke_at = now;
  if (const Duration stall = now - timeline.when(next_tempo_point_); stall > longest_stall) {
    timeline.postpone(stall);
    earlier_timelines_.fill(timeline);
  }
  follow(now);
  if (playhead_.stopped) return;
  // Its step may have been handed over already.
  if (const auto step = accents_.coming_step(now); step && accents_.waiting() && accents_.waiting()->on_grid)
    answer_accent(*step, now);
  while (true) {
    // Read first, so that no cue of those steps is missed.
    const Ticks composed = cues_->composed_until, next = next_event();
    if (next_work(next, composed) > now) break;
    if (next_tempo_point_ < next || (next_tempo_point_ == next && timeline.when(next) <= now)) {
      update_tempo();
      continue;
    }
    handed_until_ = std::max(handed_until_, timeline.when(next));
    ComposedNote* ending = sounding_.first_to_end();
    const Cue* cue = next_cue();
    // A bar goes before its clock, which may carry a Start, and the clock before the notes, which a cable
    // would make it wait for.
    const bool opens_bar = cue && cue->position == next && std::holds_alternative<BarStart>(cue->what);
    if (!opens_bar && sync_.sends_clock && next == next_clock_) {
      send_clock(event_at(next), !playhead_.bar.silent);
      next_clock_ = next + MidiClock::spacing;
    } else if (!opens_bar && ending && NoteEnds::end_of(*ending) == next) {
      end_note(event_at(next), *ending);
    } else {
      play(*cue, now);
      cues_->pop();
    }
  }
  if (accents_.waiting() && !accents_.waiting()->on_grid) answer_accent(event_now(now), now);
  playhead_.notes += voices_.advance(levels_, event_now(now), !playhead_.bar.silent);
  while (next_request() <= now) ++playhead_.steps_wanted;
}

Event Sequencer::event_at(Ticks position) const {
  return {std::max(playhead_.timeline.when(position), handed_until_), std::max(position, position_)};
}

Event Sequencer::event_now(Instant now) {
  const auto holds = [&](const Timeline& timeline) { return timeline.holds_at(now); };
  const Timeline& timeline = holds(playhead_.timeline) ? playhead_.timeline
                                                       : *std::find_if(earlier_timelines_.begin(),
                                                                       earlier_timelines_.end() - 1, holds);
  const Ticks position = std::min({timeline.position_at(now), next_event(), next_tempo_point_});
  return {now, now < handed_until_ ? position : std::max(position, position_)};
}

void Sequencer::emit(const Event& event) {
  position_ = std::max(position_, event.position);
  output_.play(event);
}

void Sequencer::send(Event event, const MidiMessage& message) {
  event.what = message;
  emit(event);
}

double Sequencer::wanted_tempo() const {
  const Timeline& timeline = playhead_.timeline;
  if (sync_.outside) return chase_.tempo(*sync_.outside, timeline.when(next_tempo_point_), next_tempo_point_);
  const Range limits = limits_of(Control::tempo);
  const double bpm = std::clamp(levels_.tempo, limits.from, limits.to);
  if (next_tempo_point_ == entry_ || levels_.locked) return bpm;
  const Duration elapsed = timeline.when(next_tempo_point_) - timeline.when(last_tempo_point_);
  const double most = levels_.tempo_slew * to_seconds(elapsed);
  return std::clamp(bpm, timeline.tempo().bpm() - most, timeline.tempo().bpm() + most);
}

void Sequencer::update_tempo() {
  Timeline& timeline = playhead_.timeline;
  Event event = event_at(next_tempo_point_);
  position_ = event.position;
  handed_until_ = event.time;
  if (const Tempo tempo = Tempo::from_bpm(wanted_tempo());
      next_tempo_point_ == entry_ || tempo != timeline.tempo()) {
    std::shift_right(earlier_timelines_.begin(), earlier_timelines_.end(), 1);
    earlier_timelines_[0] = timeline;
    timeline.set_tempo(tempo, next_tempo_point_);
    event.what = tempo;
    emit(event);
  }
  if (next_tempo_point_ != entry_) announce_beat(next_tempo_point_ + beat_notice);
  const Ticks spacing = levels_.locked || sync_.outside ? locked_tempo_spacing : grid_step;
  last_tempo_point_ = next_tempo_point_;
  next_tempo_point_ = round_up(next_tempo_point_ + Ticks{1}, spacing);
}

/// If one falls there. A bar that has not begun is taken to have the present metre.
void Sequencer::announce_beat(Ticks position) {
  const BarShape shape = BarShape::of(playhead_.bar.metre);
  const auto [bars, place] =
      std::div((position - playhead_.bar_began).count, ticks_of_pulses(shape.length).count);
  const auto [beats, rest] = std::div(place, ticks_of_pulses(shape.beat_length()).count);
  if (rest != 0) return;
  const Timeline& timeline = playhead_.timeline;
  Event event = event_at(position_);
  event.what = ComingBeat{timeline.when(position), playhead_.bar.number + bars, int(beats) + 1, shape.beats(),
                          timeline.tempo()};
  emit(event);
}

void Sequencer::send_clock(Event event, bool running) {
  event.what = MidiClock{(event.position - piece_began_).count / MidiClock::spacing.count, running};
  emit(event);
}

void Sequencer::play(const Cue& cue, Instant now) {
  Event event = event_at(cue.position);
  position_ = event.position;
  const bool skipped = cue.position < entry_;
  const Duration lateness = now - playhead_.timeline.when(cue.position);
  const bool late = lateness > latest_note;
  if (const auto* bar = std::get_if<BarStart>(&cue.what)) {
    if (playhead_.bar.silent) piece_began_ = cue.position;
    playhead_.bar_began = cue.position;
    begin_bar(event, *bar);
    if (cue.position == entry_) announce_beat(entry_);
  } else if (const auto* chord = std::get_if<ChordName>(&cue.what)) {
    event.what = playhead_.chord = *chord;
    emit(event);
  } else if (const auto* step = std::get_if<Cue::StepStart>(&cue.what)) {
    end_notes(event,
              [&](const auto& note) { return note.part != Part::drums && step->damped[note.pitch % 12]; });
    accents_.offer(event, step->offer);
    voices_.set_harmony(playhead_.chord, step->offer, playhead_.bar.scale);
    if (skipped || late) return;
    if (accents_.waiting() && accents_.waiting()->on_grid) answer_accent(event, now);
  } else if (const auto* pedal = std::get_if<Cue::PedalMove>(&cue.what)) {
    move_pedal(event, pedal->down && !skipped);
  } else if (!skipped) {
    // The downbeat of an entry is always heard late, and is worth waiting for.
    const bool enters = sync_.outside && cue.position == entry_ && lateness < 4 * latest_note;
    if (late && !enters) {
      ++playhead_.dropped_notes;
    } else {
      begin_note(event, std::get<ComposedNote>(cue.what));
    }
  }
}

void Sequencer::finish(Instant now) {
  Event event = event_now(now);
  release_all(event);
  event.what = End{};
  emit(event);
}

}  // namespace tarrean
