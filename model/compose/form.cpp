#include "model/compose/form.h"

#include <array>
#include <cmath>

#include "model/compose/theme.h"

namespace tarrean {
namespace {

bool same_style(const Style& a, const Style& b) { return a.has_network_of(b) && a.info.slot == b.info.slot; }

}  // namespace

void Form::modulate(int transposition) {
  modulation_ += transposition - bar_.transposition;
  bar_.transposition = transposition;
}

// A theme brings its own mode, until `mood` changes sides.
bool Form::mode_for(const Steering& steering, bool dark) {
  if (steering.theme != asked_.theme) dark_at_theme_ = dark;
  if (steering.scale) return steering.scale->is_minor();
  if (steering.key && steering.key->minor) return *steering.key->minor;
  return steering.theme && dark == dark_at_theme_ ? steering.theme->passage.minor : dark;
}

bool Form::must_cut_short(const Steering& steering, const ControlLevels& levels, bool minor) const {
  if (!same_style(*bar_.style, *steering.style) || steering.metre.value_or(bar_.metre) != bar_.metre ||
      steering.key != asked_.key || steering.scale != asked_.scale || steering.theme != asked_.theme) {
    return true;
  }
  if (bar_.index % 2 == 1 &&
      (minor != home_minor_ || (minor != bar_.minor && std::abs(steering.mood - 0.5) > 0.25)))
    return true;
  // An outline is of music of one density, so far from it another takes over, at a phrase.
  return !bar_.style->info.outlines.empty() && !steering.theme && bar_.index >= 3 &&
         bar_.form.bar_in_eight % 4 == 0 && std::abs(levels.energy - first_energy_) > 3;
}

void Form::begin_piece(const Steering& steering, const ControlLevels& levels, bool minor, bool cut_short) {
  const StyleInfo& style = steering.style->info;
  const bool follows_on = !bar_.silent;
  const bool takes_over = cut_short && same_style(*bar_.style, *steering.style);
  BarPlan first{steering.style, steering.metre.value_or(takes_over ? bar_.metre : random_.pick(style.metres)),
                minor};
  if (steering.theme) first.metre = steering.metre.value_or(steering.theme->metre);
  // Left to itself, it moves a step round the circle of fifths between pieces, and nowhere in the middle of
  // one.
  const int step = !follows_on ? random_.below(12) : cut_short ? 0 : random_.pick(std::array{5, 7});
  const bool new_theme = steering.theme && (steering.theme != asked_.theme || !follows_on);
  first.transposition = nearest_transposition(steering.key ? steering.key->tonic - home_tonic(minor)
                                              : new_theme  ? steering.theme->transposition
                                                           : bar_.transposition + step);
  if (steering.scale) first.scale = steering.scale->in_words();
  // One that takes over keeps the number, and so the sound.
  first.piece = takes_over ? bar_.piece : pieces_++;
  first.piece_seed = random_.bits();

  if (steering.theme || (!steering.style->arrangement && style.outlines.empty())) {
    piece_ = phrase_form(first, steering, random_);
  } else if (steering.style->arrangement) {
    piece_ = stated_form(first);
  } else {
    const bool keeps_metre = steering.metre || takes_over;
    const Outline& outline = outlines_.draw(first, levels, keeps_metre, random_);
    piece_ = learned_form(first, steering, levels, outline, keeps_metre, takes_over);
  }
  asked_ = steering;
  home_minor_ = minor;
  first_energy_ = levels.energy;
  modulation_ = 0;
  ending_ = false;
  bar_ = *piece_->next_bar(steering, levels);
}

// A bar that leads home, and then the last chord.
BarPlan Form::ending_bar() const {
  BarPlan plan{bar_.style, bar_.metre, bar_.minor,      bar_.transposition,
               bar_.scale, bar_.piece, bar_.piece_seed, bar_.index + 1};
  const bool last = bar_.stage == Stage::approach && (ending_ || bar_.cadences);
  plan.stage = last ? Stage::ending : Stage::approach;
  plan.swell = last ? -0.5 : -0.2;
  plan.cadences = !bar_.style->arrangement;
  plan.parts = bar_.style->written_parts();
  plan.section = bar_.section;
  plan.bar_in_section = bar_.bar_in_section;
  if (!plan.cadences) plan.chords.emplace();
  return plan;
}

const BarPlan& Form::next_bar(const Steering& steering, const ControlLevels& levels) {
  const bool minor = mode_for(steering, levels.dark);
  const bool over = bar_.silent || bar_.stage == Stage::ending;
  if (!steering.playing) {
    if (!over) {
      bar_ = ending_bar();
      ending_ = true;
      return bar_;
    }
    return bar_ = {.style = steering.style,
                   .metre = steering.metre.value_or(bar_.metre),
                   .minor = minor,
                   .transposition = bar_.transposition,
                   .piece = bar_.piece,
                   .stage = Stage::ending,
                   .silent = true};
  }
  const bool cut_short = !over && (ending_ || must_cut_short(steering, levels, minor));
  if (std::optional<BarPlan> next = over || cut_short ? std::nullopt : piece_->next_bar(steering, levels)) {
    next->transposition = nearest_transposition(next->transposition + modulation_);
    return bar_ = std::move(*next);
  }
  begin_piece(steering, levels, minor, cut_short);
  return bar_;
}

}  // namespace tarrean
