#pragma once

#include <memory>
#include <optional>

#include "runtime/core/accent_notes.h"
#include "runtime/core/channel_setup.h"
#include "runtime/core/event.h"
#include "runtime/core/levels.h"
#include "runtime/core/note_ends.h"
#include "runtime/core/outside_beat.h"
#include "runtime/core/voice_player.h"

namespace tarrean {

/// Where the music stands.
struct Playhead {
  Timeline timeline;
  std::int64_t steps_wanted = 1;  // how many grid steps the composer should have handed in by now
  BarStart bar;
  Ticks bar_began;
  ChordName chord;
  std::uint64_t notes = 0;
  std::uint64_t dropped_notes = 0;  // too late to be worth playing
  Instant woke_at{};                // the sequencer advances at least once a second, even while `stopped`
  bool stopped = false;             // waits on a bar line for an outside clock
};

/// Keeps the beat, hands each note over ahead of its time, and ends every note that it starts. What answers a
/// gesture (an accent, a controller, a mute, a panic) bears the present time, and overrules what has gone
/// ahead. A tempo moves only what follows it, so it is left open until its own time, or until the first event
/// after it must be handed over. One thread may call `cue` and `inform` while another calls the rest, which
/// never allocate or block.
class Sequencer {
 public:
  /// A step is asked for one step before it sounds, but within these two.
  static constexpr Duration composing_lead = std::chrono::milliseconds(120);
  static constexpr Duration least_composing_lead = std::chrono::milliseconds(80);

  /// How far ahead a performance hands over what is composed. A shorter stall is not heard.
  static constexpr Duration usual_lookahead = std::chrono::milliseconds(60);

  /// A later note is left out, so that a stall is followed by no burst.
  static constexpr Duration latest_note = std::chrono::milliseconds(60);
  /// After a longer suspension the music goes on from where it stopped.
  static constexpr Duration longest_stall = std::chrono::seconds(1);
  /// A locked beat is corrected this often. Any other tempo changes on the grid, which keeps a file's map
  /// small.
  static constexpr Ticks locked_tempo_spacing{grid_step.count / 4};

  /// After an outside clock has stood still for longer, a new piece begins, so that its phrases lie on the
  /// song's.
  static constexpr Duration longest_pause = std::chrono::seconds(2);

  /// Tick 0 falls on Instant 0. With a `lookahead`, `output` must put the events in order, as an EventQueue
  /// does.
  explicit Sequencer(Output& output, Duration lookahead = {});
  ~Sequencer();

  /// Hands in the next step. Past 1,024 waiting notes, the newest are dropped.
  void cue(const ComposedStep& step);

  /// Before step number `step` is composed: tells of the accents that were played, and of a new start.
  void inform(Composer& composer, std::int64_t step);

  /// Controllers are sent at once, and the tempo acts from the next grid step at the latest. A new accent is
  /// answered by the next `advance`.
  void set_levels(const Levels& levels, Instant now);

  /// While an outside beat stands still, so does the music. It leaves out the rest of its bar, and comes in
  /// again on a bar line of that beat.
  void set_sync(const Sync& sync);

  /// Hands over all that is due at `now` or before, and what is composed within the lookahead.
  void advance(Instant now);

  /// When `advance` next has work, unless a step is cued before that.
  Instant next_due();

  /// Ends each sounding note, and tells all 16 channels to be silent. The music goes on.
  void panic(Instant now);

  /// Ends each sounding note and lifts the pedals. Nothing may follow.
  void finish(Instant now);

  const Playhead& playhead() const { return playhead_; }

 private:
  struct Cue;
  struct Cues;

  const Cue* next_cue();
  Ticks next_event();
  Instant handover_time(Ticks position, Ticks composed) const;
  Instant next_work(Ticks event, Ticks composed) const;
  Instant next_request() const;
  Event event_at(Ticks position) const;
  Event event_now(Instant now);
  void emit(const Event& event);
  void send(Event event, const MidiMessage& message);
  void send_held_pedals(const Event& event, bool down);
  void follow(Instant now);
  void stop(Instant now);
  void wait_at(Ticks bar_line);
  double wanted_tempo() const;
  void update_tempo();
  void announce_beat(Ticks position);
  void send_clock(Event event, bool running);
  void answer_accent(const Event& event, Instant now);
  void play(const Cue& cue, Instant now);
  void begin_bar(Event event, const BarStart& bar);
  void begin_note(Event event, const ComposedNote& note);
  void end_note(const Event& event, ComposedNote& note);
  void end_notes(const Event& event, auto test);
  void cut_notes(const Event& event, std::bitset<part_count> parts);
  void cut_key(const Event& event, Part part, int pitch);
  void move_pedal(const Event& event, bool down);
  void release_all(const Event& event);

  /// When the latest start and end of a key's note sound.
  struct KeyTimes {
    Instant on = Instant::min(), off = Instant::min();
  };

  /// What the helpers below send goes through `emit` too.
  struct Emitter final : Output {
    explicit Emitter(Sequencer& owner) : sequencer(owner) {}
    void play(const Event& event) override { sequencer.emit(event); }

    Sequencer& sequencer;
  };

  Output& output_;
  Emitter emitter_{*this};
  ChannelSetup setup_{emitter_};
  VoicePlayer voices_{emitter_};
  const Duration lookahead_;
  std::unique_ptr<Cues> cues_;
  NoteEnds sounding_;
  Playhead playhead_;
  Levels levels_;
  Sync sync_;
  BeatChase chase_;
  AccentNotes accents_;
  Ticks entry_;  // the bar line on which the music last came in, or waits
  Instant start_again_at_ = Instant::max();
  Ticks piece_began_;
  Ticks next_clock_;
  Ticks last_tempo_point_;  // where the tempo may change
  Ticks next_tempo_point_;
  Ticks position_;                         // of the furthest event
  Instant handed_until_ = Instant::min();  // the time of the furthest that is composed
  Instant pedalled_at_ = Instant::min();
  std::array<std::array<KeyTimes, 128>, part_count> keys_;
  std::array<Timeline, 8>
      earlier_timelines_;             // the latest first, as the present lies behind some changes of tempo
  std::bitset<part_count> pedalled_;  // the parts whose pedal the composer holds down
};

}  // namespace tarrean
