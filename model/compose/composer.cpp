#include "model/compose/composer.h"

#include <algorithm>

#include "model/compose/cadence.h"
#include "model/compose/expression.h"
#include "model/compose/piece_memory.h"
#include "model/words/chord.h"

namespace tarrean {

class Composer::State {
 public:
  explicit State(std::uint64_t seed) : seed_(seed), form_(mix(seed, 0)), touch_(mix(seed, 1)) {}

  const ComposedStep& next_step(const Steering& steering) {
    step_.start = now_;
    step_.notes.clear();
    step_.bar.reset();
    const std::optional<Levels> before = levels_;
    if (pulse_ == 0) {
      levels_ = latch_levels(steering, steering.style->info, levels_);
      begin_bar(steering);
    } else {
      levels_ = latch_levels(steering, bar_.style->info, levels_);
    }
    if (!bar_.silent) compose(steering, levels_ != before);
    step_.chord = bar_.silent ? "" : chord_name(sampler_->context().chord(), bar_.transposition);
    now_ = now_ + grid_step;
    pulse_ = (pulse_ + pulses_a_sixteenth) % BarShape::of(bar_.metre).length;
    return step_;
  }

 private:
  void begin_bar(const Steering& steering) {
    bar_ = form_.next_bar(steering, levels_->dark);
    bar_start_ = now_;
    melody_has_landed_ = false;
    step_.bar = announce(bar_, ++bars_);
    if (!sampler_ || sampler_->weights() != bar_.style->weights.get()) {
      sampler_.emplace(bar_.style->weights, mix(seed_, 1 + bars_));
    }
  }

  Conditions conditions() const {
    const auto level = [](int value, int count) { return std::clamp(value, 0, count - 1); };
    // A key that the user fixes may pull against the mood, and the network has never met the two far apart.
    const int mood =
        bar_.minor ? std::min(levels_->mood, mood_levels / 2) : std::max(levels_->mood, mood_levels / 2);
    return {bar_.style->info.slot,
            level(levels_->energy, energy_levels),
            mood,
            level(levels_->pitch_register - bar_.transposition / 2, register_levels),
            level(levels_->tension, tension_levels),
            bar_.minor,
            bar_.stage};
  }

  void begin_beat(const BeatPlace& place, double tempo) {
    struck_.reset();
    Allowed chords = chords_for(bar_, place, sampler_->context().chord());
    if (recalled_.chord) chords = Allowed().set(*recalled_.chord);
    const Word word = sampler_->draw_beat({place, conditions()}, tempo, chords);
    sampler_->play(word, place);
    memory_.begin_beat(bar_, place, *levels_, word[Field::chord]);
  }

  std::optional<Word> draw_note(const BeatPlace& place) {
    NoteRequest request{pulse_ - place.onset};
    for (int part = 0; part < part_count; ++part)
      request.parts[part] = bar_.style->info.parts[part] && !recalled_.parts[part];
    if (!recalled_.notes.empty()) request.given = recalled_.notes.front();
    shape_close(bar_, sampler_->context(), melody_has_landed_, request);
    if (request.earliest == 0) request.due = parts_due(bar_, place) & request.parts & ~struck_;
    // Silence that lasts is taken for a fault.
    const bool overdue = now_ - sound_ends_ >= quarter_note;
    request.must_play = overdue && struck_.none() && !request.given;
    return sampler_->draw_note(request);
  }

  void compose(const Steering& steering, bool levels_changed) {
    const BarShape shape = BarShape::of(bar_.metre);
    const BeatPlace place = shape.beat(pulse_ / shape.beat_length());
    const bool on_beat = pulse_ == place.onset;
    sampler_->set_temperature(levels_->temperature_tenths / 10.0);
    sampler_->set_tension(levels_->tension_tenths / 10.0);
    if (on_beat || levels_changed) {
      recalled_ = memory_.recall(bar_, place, *levels_);
      std::erase_if(recalled_.notes,
                    [&](const Word& note) { return place.onset + note[Field::position] < pulse_; });
      if (on_beat) begin_beat(place, steering.tempo);
      sampler_->set_conditions(conditions());
      draft_ = draw_note(place);
    }
    while (draft_ && place.onset + (*draft_)[Field::position] < pulse_ + pulses_a_sixteenth) {
      const ComposedNote note =
          perform(*draft_, sampler_->context(), bar_, bar_start_, steering.energy, touch_);
      step_.notes.push_back(note);
      sound_ends_ = std::max(sound_ends_, note.onset + note.duration);
      melody_has_landed_ |= note.part == Part::lead;
      struck_.set(static_cast<int>(note.part));
      if (recalled_.parts[(*draft_)[Field::part]]) recalled_.notes.erase(recalled_.notes.begin());
      sampler_->play(*draft_, place);
      memory_.add_note(*draft_);
      draft_ = draw_note(place);
    }
  }

  std::uint64_t seed_;
  Form form_;
  Random touch_;
  PieceMemory memory_;
  std::optional<WordSampler> sampler_;
  std::optional<Levels> levels_;

  BarPlan bar_;
  std::int64_t bars_ = 0;
  Ticks now_, bar_start_;
  Ticks sound_ends_{-quarter_note.count};  // so that the first beat is not a rest
  int pulse_ = 0;                          // of this step, from the bar line
  bool melody_has_landed_ = false;
  Parts struck_;               // in this beat
  Recollection recalled_;      // what is still to come back in this beat
  std::optional<Word> draft_;  // the beat's next note, which lies beyond the committed steps
  ComposedStep step_;
};

Composer::Composer(std::uint64_t seed) : state_(std::make_unique<State>(seed)) {}
Composer::~Composer() = default;

const ComposedStep& Composer::next_step(const Steering& steering) { return state_->next_step(steering); }

}  // namespace tarrean
