#include "model/compose/form.h"

#include <array>
#include <cmath>

#include "model/compose/theme.h"
#include "model/words/chord.h"

namespace tarrean {
namespace {

constexpr int bars_a_section = 4 * bars_a_phrase;
constexpr int fresh = -1;

/// For each bar of a section, the bar of it that comes back there. Phrases close on the dominant and the
/// tonic in turn, so a bar comes back only where it has the same work to do.
using Scheme = std::array<int, bars_a_section>;
constexpr std::array<Scheme, 3> schemes{{
    {fresh, fresh, fresh, fresh, 0, 1, fresh, fresh, fresh, fresh, fresh, fresh, 4, 5, 6, 7},  // a a' b a'
    {fresh, fresh, fresh, fresh, 0, 1, fresh, fresh, fresh, fresh, 8, fresh, 0, 1, 6,
     7},  // b repeats its opening
    {fresh, fresh, fresh, fresh, fresh, fresh, fresh, fresh, 0, 1, 2, 3, 4, 5, fresh, fresh},  // a b a b'
}};

constexpr std::array stages{Stage::starting, Stage::flowing, Stage::flowing,  Stage::half_close,
                            Stage::starting, Stage::flowing, Stage::approach, Stage::close};
constexpr std::array<double, 8> phrase_swell{-0.3, 0.1, 0.3, -0.1, -0.1, 0.4, 0.2, -0.5};

double from_middle(double mood) { return std::abs(mood - 0.5); }

bool same_style(const Style& a, const Style& b) { return a.has_network_of(b) && a.info.slot == b.info.slot; }

}  // namespace

void Form::add_new_section(bool minor, int transposition, double swell) {
  const int first = static_cast<int>(piece_.size());
  const Scheme& scheme = random_.pick(schemes);
  for (int i = 0; i < bars_a_section; ++i) {
    BarPlan plan{bar_.style, bar_.metre, minor, transposition, i == 0 ? Stage::opening : stages[i % 8]};
    plan.index = first + i;
    if (scheme[i] != fresh) plan.recalls = first + scheme[i];

    plan.bar_in_phrase = i % bars_a_phrase;
    plan.swell = swell + phrase_swell[i % 8] + (i / bars_a_phrase == 2 ? 0.25 : 0);
    piece_.push_back(plan);
  }
}

// The chords return whole. The accompaniment is composed again, and one phrase gets a new melody.
void Form::add_returning_section(int first_bar) {
  const int varied_phrase = 1 + random_.below(2);
  const int first = static_cast<int>(piece_.size());
  for (int i = 0; i < bars_a_section; ++i) {
    BarPlan plan = piece_[first_bar + i];
    plan.index = first + i;
    // What the section repeats within itself, it repeats from its new self, in case the controls have moved
    // on.
    plan.recall = plan.recalls ? Recall::accompaniment : Recall::melody;
    plan.recalls = plan.recalls ? *plan.recalls - first_bar + first : first_bar + i;
    if (i / bars_a_phrase == varied_phrase) plan.recall = Recall::chords;
    piece_.push_back(plan);
  }
}

// A short theme is stated twice, and answered by a phrase that closes on the dominant and by one that closes
// on the tonic. A long one is stated once.
void Form::add_theme_section(const std::shared_ptr<const Passage>& theme, int transposition) {
  const int bars = static_cast<int>(theme->bars.size());
  const auto add = [&](Stage stage, int place) -> BarPlan& {
    BarPlan plan{bar_.style, bar_.metre, theme->minor, transposition, stage};
    plan.index = static_cast<int>(piece_.size());
    plan.bar_in_phrase = place % bars_a_phrase;
    plan.swell = phrase_swell[place % 8];
    return piece_.emplace_back(plan);
  };
  for (int half = bars > 6; half < 2; ++half) {
    for (int i = 0; i < std::max(2, bars); ++i) {
      BarPlan& plan = add(i == 0 ? Stage::starting : Stage::flowing, i);
      plan.theme = theme;
      plan.theme_bar = i % bars;
    }
    for (int i = half * bars_a_phrase; i < (half + 1) * bars_a_phrase; ++i) add(stages[i], i);
  }
}

void Form::modulate(int transposition) {
  const int shift = transposition - bar_.transposition;
  bar_.transposition = transposition;
  for (BarPlan& plan : piece_) plan.transposition = nearest_transposition(plan.transposition + shift);
}

// A theme brings its own mode, until `mood` changes sides.
bool Form::mode_for(const Steering& steering, bool dark) {
  if (steering.theme != theme_) dark_at_theme_ = dark;
  if (steering.key && steering.key->minor) return *steering.key->minor;
  return steering.theme && dark == dark_at_theme_ ? steering.theme->passage.minor : dark;
}

void Form::begin_piece(const Steering& steering, bool minor) {
  const bool follows_on = !bar_.silent;
  const bool cut_short = follows_on && next_ < piece_.size();
  const bool keeps_metre = cut_short && same_style(*bar_.style, *steering.style);
  bar_.style = steering.style;
  home_minor_ = minor;
  bar_.metre = steering.metre.value_or(keeps_metre ? bar_.metre : random_.pick(bar_.style->info.metres));
  if (steering.theme) bar_.metre = steering.metre.value_or(steering.theme->metre);
  // Left to itself, it moves a step round the circle of fifths between pieces, and nowhere in the middle of
  // one.
  const int step = !follows_on ? random_.below(12) : cut_short ? 0 : random_.pick(std::array{5, 7});
  const bool new_theme = steering.theme && (steering.theme != theme_ || !follows_on);
  const int home = nearest_transposition(steering.key ? steering.key->tonic - home_tonic(minor)
                                         : new_theme  ? steering.theme->transposition
                                                      : bar_.transposition + step);
  const auto away = [&] {
    return steering.key ? home : nearest_transposition(home + random_.pick(std::array{0, 5, 7}));
  };

  asked_key_ = steering.key;
  piece_.clear();
  next_ = 0;
  ending_ = false;
  theme_ = steering.theme;
  const auto theme = theme_
                         ? std::make_shared<const Passage>(adapt_theme(
                               *theme_, bar_.metre, minor, steering.key ? std::optional(home) : std::nullopt))
                         : nullptr;
  const auto come_home = [&] { theme ? add_theme_section(theme, home) : add_returning_section(0); };
  theme ? come_home() : add_new_section(minor, home, -0.1);
  const int second = static_cast<int>(piece_.size());
  // A middling mood is neither dark nor bright throughout: its second section is in the relative key.
  const bool mixed = !steering.key && from_middle(steering.mood) < 0.2;
  add_new_section(minor != mixed, mixed ? home : away(), 0.2);
  come_home();
  if (random_.chance(0.5)) {
    random_.chance(0.5) ? add_new_section(minor, away(), -0.3) : add_returning_section(second);
    come_home();
  }
}

void Form::plan_ending() {
  BarPlan plan{bar_.style, bar_.metre, bar_.minor, bar_.transposition, Stage::approach};
  piece_.resize(next_);
  const auto add = [&](Stage stage, double swell) {
    plan.stage = stage;
    plan.swell = swell;
    plan.index = static_cast<int>(piece_.size());
    piece_.push_back(plan);
  };
  if (bar_.stage != Stage::approach) add(Stage::approach, -0.2);
  add(Stage::ending, -0.5);
  ending_ = true;
}

const BarPlan& Form::next_bar(const Steering& steering, bool dark) {
  const bool minor = mode_for(steering, dark);
  const bool over = bar_.silent || (ending_ && next_ == piece_.size());
  if (!steering.playing) {
    if (over) {
      const Metre metre = steering.metre.value_or(bar_.metre);
      return bar_ = {steering.style, metre, minor, bar_.transposition, Stage::ending, true};
    }
    if (!ending_) plan_ending();
  } else if (over || ending_ || next_ == piece_.size() || !same_style(*bar_.style, *steering.style) ||
             steering.metre.value_or(bar_.metre) != bar_.metre || steering.key != asked_key_ ||
             steering.theme != theme_ ||
             (next_ % 2 == 0 && (minor != home_minor_ ||
                                 (minor != piece_[next_].minor && from_middle(steering.mood) > 0.25)))) {
    begin_piece(steering, minor);
  }
  return bar_ = piece_[next_++];
}

}  // namespace tarrean
