#include "model/compose/composer.h"

#include <algorithm>
#include <utility>

#include "model/compose/accompanist.h"
#include "model/compose/arranger.h"
#include "model/compose/cadence.h"
#include "model/compose/chord_chooser.h"
#include "model/compose/chord_fit.h"
#include "model/compose/form.h"
#include "model/compose/held_chord.h"
#include "model/compose/pedal.h"
#include "model/compose/piece_memory.h"
#include "model/compose/theme.h"
#include "model/compose/told_conditions.h"
#include "model/compose/touch.h"
#include "model/passage/harmony.h"
#include "model/passage/labels.h"

namespace tarrean {

class Composer::State {
 public:
  explicit State(std::uint64_t seed) : seed_(seed), form_(mix(seed, 0)), touch_(mix(seed, 1)) {}

  const ComposedStep& next_step(const Steering& steering) {
    step_ = {now_, std::move(step_.notes)};
    step_.notes.clear();
    const std::optional<ControlLevels> before = levels_;
    levels_ = latch_levels(steering, *(pulse_ == 0 ? steering.style : bar_.style), levels_);
    if (pulse_ == 0) begin_bar(steering);
    const bool new_harmony = follow_hand(steering);
    if (pulse_ == 0) step_.bar = announce(bar_, bars_);
    notes_.clear();
    if (!bar_.silent) compose(steering, levels_ != before || new_harmony);
    perform(steering);
    accent_.reset();
    now_ = now_ + grid_step;
    pulse_ = (pulse_ + pulses_a_sixteenth) % BarShape::of(bar_.metre).length;
    return step_;
  }

  void hear(const ComposedNote& accent) { accent_ = accent; }

  void start_again() {
    form_.break_off();
    pulse_ = 0;
    bars_ = 0;
    sound_ends_ = now_ - quarter_note;
  }

 private:
  BeatPlace place_of_step() const {
    const BarShape shape = BarShape::of(bar_.metre);
    return shape.beat(pulse_ / shape.beat_length());
  }

  /// A player's chord is heard even where it leaves the scale.
  std::bitset<12> scale() const { return bar_.scale.value_or(0xfff) | (held_ ? chord_classes() : 0); }

  void begin_bar(const Steering& steering) {
    bar_ = form_.next_bar(steering, *levels_);
    touch_.begin_bar(bar_, now_);
    melody_has_landed_ = false;
    ++bars_;
    if (!sampled_ || !sampled_->has_network_of(*bar_.style))
      sampler_ = make_sampler(*bar_.style, mix(seed_, 1 + bars_));
    sampled_ = bar_.style;
    sampler_->set_sampling({float(bar_.style->info.temperature), float(bar_.style->info.top_p)});
    if (bar_.index == 0) theme_texture_ = {};
    if (bar_.theme && bar_.index == 0) read_theme();
    if (bar_.theme) bar_.form.texture = theme_texture_;
    if (!bar_.style->info.is_melody_alone() || !(steering.accompany || bar_.style->melody_networks)) {
      chooser_.reset();
    } else if (!chooser_) {
      chooser_.emplace(mix(mix(seed_, 2), bars_));
    }
    if (!chooser_ || !steering.accompany) {
      accompanist_.reset();
    } else if (!accompanist_) {
      accompanist_.emplace(mix(mix(seed_, 3), bars_));
    }
  }

  /// A score's own accompaniment is not played, but the network reads it and so takes after it.
  void read_theme() {
    const StyleInfo& style = bar_.style->info;
    const bool harmonised = bar_.theme->bars.back().chords.back() != no_chord;
    if (!harmonised || style.is_melody_alone() || !is_accompanied(*bar_.theme)) return;
    const std::vector<Conditions> labels = label_bars(*bar_.theme, style.slot);
    sampler_->prime(words_of(*bar_.theme, labels));
    theme_texture_ = labels.front().texture;
  }

  /// Takes the bar to a key that suits a held chord. Returns whether the chord is new.
  bool follow_hand(const Steering& steering) {
    const std::optional<HeldChord> before =
        std::exchange(held_, hand_.follow(steering.held_keys, pulse_ == 0));
    if (bar_.silent || !steering.playing) held_.reset();
    if (!held_) return before.has_value();
    if (held_ == before && pulse_ > 0) return false;
    bar_.transposition = transposition_for(*held_, bar_.transposition, bar_.minor);
    if (!steering.key) form_.modulate(bar_.transposition);
    if (bar_.stage >= Stage::approach) bar_.stage = Stage::flowing;
    // The whole band follows the player, whatever the form had in mind for this bar.
    bar_.parts = bar_.style->written_parts();
    bar_.form.parts = bar_.form.scale = 0;
    bar_.chord_bars = 1;
    bar_.form.outlines = {};
    bar_.backing.clear();
    if (held_ == before) return false;
    step_.damped = ~held_->classes;
    owed_.set(static_cast<int>(Part::bass)).set(static_cast<int>(Part::chords));
    return true;
  }

  int held_chord() const { return transposed_chord(held_->chord, -bar_.transposition); }

  std::bitset<12> chord_classes() const {
    return held_ ? transposed_classes(held_->classes, -bar_.transposition)
                 : tones_of(sampler_->context().chord());
  }

  /// What comes back in the rest of this beat, as far as it agrees with what a player is doing.
  void recall(const BeatPlace& place) {
    recalled_ = memory_.recall(bar_, place, *levels_, sampler_->context().repeats(), pulse_ == place.onset);
    std::erase_if(recalled_.notes,
                  [&](const Word& note) { return place.onset + note[Field::position] < pulse_; });
    if (held_) {
      if (!bar_.theme) recalled_.leave_out(Part::lead);
      for (const Part part : accompanying_parts) recalled_.leave_out(part);
      recalled_.chord = held_chord();
    }
    if (now_ < melody_resumes_ + (bar_.theme ? Ticks{} : quarter_note * 4)) recalled_.leave_out(Part::lead);
  }

  /// The network hears an accent as a note of its own melody.
  void take_in(const ComposedNote& accent, const BeatPlace& place) {
    const int pitch = grammar::within_range(accent.pitch - bar_.transposition, Part::lead);
    tell_networks(make_note_word({pulse_, pulses_a_quarter, pitch}, place.onset), place);
    guide_.hear_accent();
    melody_has_landed_ = true;
  }

  Conditions conditions() const {
    Conditions told = told_conditions(bar_, *levels_, recalled_);
    if (bar_.scale) told.scale = scale().to_ulong();
    return told;
  }

  int melody_centre() const {
    if (bar_.theme && !is_accompanied(*bar_.theme))
      return std::clamp(int(mean_pitch(bar_.theme->notes)), 48, 88);
    // `register` is the mean pitch of all parts, and a melody lies above its accompaniment.
    return std::min(88, mean_pitch_at(conditions().pitch_register - bar_.form.pitch_register) +
                            (bar_.style->info.is_melody_alone() ? 0 : 10));
  }

  /// The melody for which a chord is to be found, where the choice is open and the melody can be known.
  std::optional<std::vector<GridNote>> melody_ahead(const BeatPlace& place, const Allowed& chords) {
    if (!is_strong(place) || now_ < melody_resumes_) return std::nullopt;
    if (!bar_.theme) return chords.count() > 2 ? sampler_->look_ahead({place, conditions()}) : std::nullopt;
    const int from = bar_.theme->bars[bar_.theme_bar].onset + place.onset;
    std::vector<GridNote> melody;
    for (GridNote note : notes_between(bar_.theme->notes, from, from + harmony_span(place))) {
      note.onset -= from;
      if (note.part == Part::lead) melody.push_back(note);
    }
    return melody;
  }

  void accompany(const BeatPlace& place) {
    const Accompanist::Moment now{place, pulse_ - place.onset, sampler_->context().chord(),
                                  held_ ? std::optional(chord_classes()) : std::nullopt, melody_centre()};
    for (const Word& word : accompanist_->play(bar_, now, *levels_))
      notes_.push_back({note_of(word, place.onset)});
  }

  void tell_networks(const Word& note, const BeatPlace& place) {
    sampler_->play(note, place);
    if (chooser_) chooser_->hear({place.onset + note[Field::position], note.pulses(), note[Field::pitch]});
  }

  void begin_beat(const BeatPlace& place, double tempo) {
    struck_.reset();
    Allowed chords = chords_for(bar_, place, sampler_->context().chord());
    if (recalled_.chord) chords = Allowed().set(*recalled_.chord);
    if (chooser_) {
      const auto ahead = melody_ahead(place, chords);
      chords =
          Allowed().set(chooser_->choose(bar_, place, chords, sampler_->context().chord(), ahead, *levels_));
    }
    const Word word = sampler_->draw_beat({place, conditions()}, tempo, chords);
    sampler_->play(word, place);
    memory_.begin_beat(bar_, place, *levels_, recalled_);
  }

  std::optional<Word> draw_note(const BeatPlace& place) {
    NoteRequest request{pulse_ - place.onset};
    request.parts = bar_.parts & ~recalled_.parts();
    request.scale = scale();
    if (bar_.style->arrangement) request.grid = bar_.style->arrangement->grid * pulses_a_sixteenth;
    if (now_ < melody_resumes_) request.parts.reset(static_cast<int>(Part::lead));
    if (held_) request.held_classes = chord_classes();
    if (!recalled_.notes.empty()) {
      request.given = recalled_.notes.front();
      const Recollection::Line& line = recalled_.lines[(*request.given)[Field::part]];
      if (!line.exact) request.given_keeps = line.kept;
    }
    request.guide = &guide_;
    shape_close(bar_, sampler_->context(), melody_has_landed_, request);
    if (request.earliest == 0) request.due = parts_due(bar_, sampler_->context()) & request.parts & ~struck_;
    request.due |= owed_ & request.parts;
    // Silence that lasts is taken for a fault.
    const bool overdue = now_ - sound_ends_ >= quarter_note;
    request.must_play = overdue && struck_.none() && !request.given && !bar_.style->arrangement;
    return sampler_->draw_note(request);
  }

  void compose(const Steering& steering, bool changed) {
    const BeatPlace place = place_of_step();
    const bool on_beat = pulse_ == place.onset;
    sampler_->set_temperature(levels_->temperature_tenths / 10.0);
    sampler_->set_tension(levels_->tension_tenths / 10.0);
    if (accent_) melody_resumes_ = now_ + grid_step * 3;
    if (on_beat || changed || accent_ || now_ == melody_resumes_) {
      recall(place);
      if (on_beat) begin_beat(place, steering.tempo);
      if (!on_beat && held_) sampler_->change_chord(held_chord());
      const Conditions told = conditions();
      sampler_->set_conditions(told);
      if (on_beat) guide_.begin_beat({place, told}, sampler_->context().chord(), bar_.backing);
      if (accent_) take_in(*accent_, place);
      if (now_ < melody_resumes_) memory_.lose_melody();
      draft_ = draw_note(place);
    }
    step_.chord = chord_name(sampler_->context().chord(), bar_.transposition);
    step_.accent = offer_accent(sampler_->melody_odds(pulse_ - place.onset), chord_classes() & scale(), bar_,
                                melody_centre(), steering.energy);
    if (accompanist_) accompany(place);
    const Arranger::Moment now{bar_,
                               *levels_,
                               place,
                               pulse_ - place.onset,
                               sampler_->context().chord(),
                               held_ ? std::optional(chord_classes()) : std::nullopt,
                               steering.strict};
    if (bar_.style->arrangement) arranger_.play(now, notes_);
    while (draft_ && place.onset + (*draft_)[Field::position] < pulse_ + pulses_a_sixteenth) {
      const GridNote note = note_of(*draft_, place.onset);
      const std::optional<BarNote> heard =
          bar_.style->arrangement ? Arranger::pass(now, note) : BarNote{note};
      if (heard) notes_.push_back(*heard);
      melody_has_landed_ |= note.part == Part::lead;
      struck_.set(static_cast<int>(note.part));
      owed_.reset(static_cast<int>(note.part));
      const bool was_given = recalled_.parts()[(*draft_)[Field::part]];
      guide_.hear(*draft_, was_given ? recalled_.notes.front() : *draft_);
      if (was_given) recalled_.notes.erase(recalled_.notes.begin());
      tell_networks(*draft_, place);
      draft_ = draw_note(place);
    }
    owed_.reset();
  }

  /// Turns the step's written notes into those that are heard.
  void perform(const Steering& steering) {
    const BeatPlace place = place_of_step();
    for (BarNote& note : notes_) {
      if (note.pitched())
        note.pitch = nearest_in(held_ && note.part != Part::lead ? chord_classes() : scale(), note.pitch);
      step_.notes.push_back(touch_.play(note, bar_, place, steering));
      sound_ends_ = std::max(sound_ends_, now_ + step_.notes.back().duration);
    }
    std::ranges::stable_sort(step_.notes, {}, &ComposedNote::onset);
    const bool pedalled = !bar_.silent && bar_.style->info.sustained;
    step_.pedal = pedal_.step(pedalled ? chord_classes() : 0, pulse_ == place.onset, pulse_ == 0, notes_);
  }

  std::uint64_t seed_;
  Form form_;
  Touch touch_;
  PedalFoot pedal_;
  Arranger arranger_;
  PieceMemory memory_;
  PartGuide guide_;
  std::unique_ptr<Sampler> sampler_;
  std::shared_ptr<const Style> sampled_;  // a style of the sampler's network
  std::optional<ChordChooser> chooser_;   // these two serve a style that has only a melody
  std::optional<Accompanist> accompanist_;
  std::optional<ControlLevels> levels_;

  BarPlan bar_;
  std::int64_t bars_ = 0;
  Texture theme_texture_{};  // of a theme's own accompaniment
  Ticks now_;
  Ticks sound_ends_{-quarter_note.count};  // so that the first beat is not a rest
  int pulse_ = 0;                          // of this step, from the bar line
  bool melody_has_landed_ = false;
  Parts struck_;                // in this beat
  Recollection recalled_;       // what is still to come back in this beat
  std::optional<Word> draft_;   // the beat's next note, which lies beyond the committed steps
  std::vector<BarNote> notes_;  // of this step, as written
  ComposedStep step_;

  ChordHand hand_;
  std::optional<HeldChord> held_;
  Parts owed_;                          // those that have yet to strike a chord that is new in this step
  std::optional<ComposedNote> accent_;  // the latest since the last step
  Ticks melody_resumes_{-(quarter_note * 4).count};
};

Composer::Composer(std::uint64_t seed) : state_(std::make_unique<State>(seed)) {}
Composer::~Composer() = default;

const ComposedStep& Composer::next_step(const Steering& steering) { return state_->next_step(steering); }
void Composer::hear(const ComposedNote& accent) { state_->hear(accent); }
void Composer::start_again() { state_->start_again(); }

}  // namespace tarrean
