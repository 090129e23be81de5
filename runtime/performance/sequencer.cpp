#include "runtime/performance/sequencer.h"

#include <algorithm>
#include <boost/lockfree/spsc_queue.hpp>
#include <utility>

namespace tarrean {

struct Sequencer::Cue {
  Ticks position;
  std::variant<ComposedNote, BarStart, ChordName> what;
};

struct Sequencer::Cues : boost::lockfree::spsc_queue<Cue, boost::lockfree::capacity<4096>> {
  ChordName latest_chord;  // belongs to the thread that cues
};

Sequencer::Sequencer(Output& output) : output_(output), cues_(std::make_unique<Cues>()) {}
Sequencer::~Sequencer() = default;

void Sequencer::cue(const ComposedStep& step) {
  if (step.bar) cues_->push({step.start, *step.bar});
  const ChordName chord = ChordName::of(step.chord);
  if (chord != std::exchange(cues_->latest_chord, chord)) cues_->push({step.start, chord});
  for (const ComposedNote& note : step.notes) cues_->push({note.onset, note});
}

void Sequencer::set_levels(const Levels& levels, Instant now) {
  Event event = event_now(now);
  event.time = levels.heard_at;
  for (int controller = 0; controller < controller_count; ++controller) {
    const int level = levels.controllers[controller];
    if (level != levels_.controllers[controller]) send_to_parts(event, controller, level);
  }
  levels_ = levels;
}

Ticks Sequencer::next_position() {
  Ticks next = next_pulse_;
  if (const ComposedNote* note = sounding_.first_to_end())
    next = std::min(next, SoundingNotes::end_of(*note));
  if (cues_->read_available()) next = std::min(next, cues_->front().position);
  return next;
}

Instant Sequencer::next_request() const {
  const Ticks step = grid_step * playhead_.steps_wanted;
  const bool last_has_begun = step - grid_step < next_pulse_;
  return last_has_begun ? playhead_.timeline.when(step) - composing_lead : Instant::max();
}

Instant Sequencer::next_due() { return std::min(playhead_.timeline.when(next_position()), next_request()); }

void Sequencer::advance(Instant now) {
  Timeline& timeline = playhead_.timeline;
  playhead_.woke_at = now;
  if (const Duration stall = now - timeline.when(next_pulse_); stall > longest_stall)
    timeline.postpone(stall);
  for (Ticks next = next_position(); timeline.when(next) <= now; next = next_position()) {
    ComposedNote* ending = sounding_.first_to_end();
    if (ending && SoundingNotes::end_of(*ending) == next) {
      end_note(event_at(next), *ending);
    } else if (next == next_pulse_) {
      pulse();
    } else {
      play(cues_->front(), now);
      cues_->pop();
    }
  }
  while (next_request() <= now) ++playhead_.steps_wanted;
}

Event Sequencer::event_at(Ticks position) const {
  return {playhead_.timeline.when(position), std::max(position, position_)};
}

Event Sequencer::event_now(Instant now) {
  return {now, std::max(std::min(playhead_.timeline.position_at(now), next_position()), position_)};
}

void Sequencer::send(Event event, const MidiMessage& message) {
  position_ = event.position;
  event.what = message;
  output_.play(event);
}

void Sequencer::send_to_parts(const Event& event, int controller, int level) {
  for (int part = 0; part < part_count; ++part) {
    send(event, MidiMessage::make(MidiMessage::controller, midi_channel(Part(part)), controller, level));
  }
}

void Sequencer::pulse() {
  Timeline& timeline = playhead_.timeline;
  const bool first = next_pulse_ == Ticks{0};
  const Range limits = limits_of(Control::tempo);
  double bpm = std::clamp(levels_.tempo, limits.from, limits.to);
  if (!first && !levels_.locked) {
    const Duration elapsed = timeline.when(next_pulse_) - timeline.when(last_pulse_);
    const double most = levels_.tempo_slew * to_seconds(elapsed);
    bpm = std::clamp(bpm, timeline.tempo().bpm() - most, timeline.tempo().bpm() + most);
  }
  Event event = event_at(next_pulse_);
  position_ = event.position;
  if (const Tempo tempo = Tempo::from_bpm(bpm); first || tempo != timeline.tempo()) {
    timeline.set_tempo(tempo, next_pulse_);
    event.what = tempo;
    output_.play(event);
  }
  const Ticks spacing = levels_.locked ? locked_pulse : grid_step;
  last_pulse_ = next_pulse_;
  next_pulse_ = spacing * (next_pulse_.count / spacing.count + 1);
}

void Sequencer::play(const Cue& cue, Instant now) {
  Event event = event_at(cue.position);
  position_ = event.position;
  if (const auto* bar = std::get_if<BarStart>(&cue.what)) {
    playhead_.bar_began = cue.position;
    begin_bar(event, *bar);
  } else if (const auto* chord = std::get_if<ChordName>(&cue.what)) {
    event.what = playhead_.chord = *chord;
    output_.play(event);
  } else if (now - event.time > latest_note) {
    ++playhead_.dropped_notes;
  } else {
    begin_note(event, std::get<ComposedNote>(cue.what));
  }
}

void Sequencer::begin_bar(Event event, const BarStart& bar) {
  event.what = playhead_.bar = bar;
  output_.play(event);
  for (int part = 0; part < part_count; ++part) {
    const Instrument instrument = bar.instruments[part];
    if (instrument == std::exchange(instruments_[part], instrument)) continue;
    const int channel = midi_channel(Part(part));
    send(event, MidiMessage::make(MidiMessage::program, channel, instrument.program));
    if (levels_.controllers[MidiMessage::pan] != Levels::unset) continue;
    send(event, MidiMessage::make(MidiMessage::controller, channel, MidiMessage::pan, instrument.pan));
  }
}

void Sequencer::begin_note(const Event& event, const ComposedNote& note) {
  const int pitch = note.pitch & 127;
  Ticks end = std::max(SoundingNotes::end_of(note), event.position + Ticks{1});
  // MIDI has one voice for a pitch on a channel: the old note ends, and the new lasts as long as either.
  if (ComposedNote* same = sounding_.find(note.part, pitch)) {
    end = std::max(end, SoundingNotes::end_of(*same));
    if (same->onset == event.position) {
      same->duration = end - same->onset;
      return;
    }
    end_note(event, *same);
  }
  sounding_.add({event.position, end - event.position, note.part, std::uint8_t(pitch)});
  const int velocity = std::clamp<int>(note.velocity, 1, 127);
  send(event, MidiMessage::make(MidiMessage::note_on, midi_channel(note.part), pitch, velocity));
  ++playhead_.notes;
}

void Sequencer::end_note(const Event& event, ComposedNote& note) {
  send(event, MidiMessage::make(MidiMessage::note_off, midi_channel(note.part), note.pitch, 64));
  sounding_.remove(note);
}

void Sequencer::release_all(const Event& event) {
  while (ComposedNote* note = sounding_.first_to_end()) end_note(event, *note);
  for (const int pedal : {MidiMessage::sustain, MidiMessage::sostenuto}) {
    if (levels_.controllers[pedal] > 0) send_to_parts(event, pedal, 0);
  }
}

void Sequencer::panic(Instant now) {
  const Event event = event_now(now);
  release_all(event);
  for (int channel = 0; channel < MidiMessage::channels; ++channel) {
    for (const int controller :
         {MidiMessage::sustain, MidiMessage::all_notes_off, MidiMessage::all_sound_off}) {
      send(event, MidiMessage::make(MidiMessage::controller, channel, controller, 0));
    }
  }
}

void Sequencer::finish(Instant now) {
  Event event = event_now(now);
  release_all(event);
  event.what = End{};
  output_.play(event);
}

}  // namespace tarrean
