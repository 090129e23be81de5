// Phrases of four bars close on the dominant and the tonic in turn. Four make a section, within which some
// bars come back, and a piece returns to its first section, or to its theme, after each other one.

#include <array>
#include <cmath>

#include "model/compose/planned_bars.h"
#include "model/compose/theme.h"

namespace tarrean {
namespace {

constexpr int bars_a_phrase = 4, bars_a_section = 4 * bars_a_phrase;

/// For each bar of a section, how far back the bar lies that comes again there. It has the same work to do.
using Scheme = std::array<std::uint8_t, bars_a_section>;
constexpr std::array<Scheme, 3> schemes{{
    {0, 0, 0, 0, 4, 4, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8},    // a a' b a'
    {0, 0, 0, 0, 4, 4, 0, 0, 0, 0, 2, 0, 12, 12, 8, 8},  // b repeats its opening
    {0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 0, 0},    // a b a b'
}};

constexpr std::array stages{Stage::starting, Stage::flowing, Stage::flowing,  Stage::half_close,
                            Stage::starting, Stage::flowing, Stage::approach, Stage::close};
constexpr std::array<double, 8> phrase_swell{-0.3, 0.1, 0.3, -0.1, -0.1, 0.4, 0.2, -0.5};

class PhrasePlanner {
 public:
  PhrasePlanner(const BarPlan& first, Random& random) : first_(first), random_(random) {}

  void add_new_section(bool minor, int transposition, double swell) {
    const Scheme& scheme = random_.pick(schemes);
    for (int i = 0; i < bars_a_section; ++i) {
      BarPlan& plan = add(i == 0 ? Stage::opening : stages[i % 8], i);
      plan.minor = minor;
      plan.transposition = transposition;
      plan.swell += swell + (i / bars_a_phrase == 2 ? 0.25 : 0);
      if (scheme[i] > 0) bring_back(plan, scheme[i], Likeness::exact, Likeness::exact);
    }
  }

  // The chords return whole. The accompaniment is composed again, and one phrase gets a new melody.
  void add_returning_section(int first_bar) {
    const int varied_phrase = 1 + random_.below(2), back = int(bars.size()) - first_bar;
    for (int i = 0; i < bars_a_section; ++i) {
      BarPlan& plan = bars.emplace_back(BarPlan(bars[first_bar + i]));
      plan.index += back;
      // What the section repeats within itself, it repeats from its new self, in case the controls have moved
      // on.
      if (i / bars_a_phrase == varied_phrase) {
        bring_back(plan, back, Likeness::none, Likeness::rhythm);
      } else if (!plan.keeps_chords) {
        bring_back(plan, back, Likeness::exact, Likeness::varied);
      }
    }
  }

  // A short theme is stated twice, and answered by a phrase that closes on the dominant and by one that
  // closes on the tonic. A long one is stated once.
  void add_theme_section(const std::shared_ptr<const Passage>& theme) {
    const int length = static_cast<int>(theme->bars.size());
    for (int half = length > 6; half < 2; ++half) {
      for (int i = 0; i < std::max(2, length); ++i) {
        BarPlan& plan = add(i == 0 ? Stage::starting : Stage::flowing, i);
        plan.theme = theme;
        plan.theme_bar = i % length;
      }
      for (int i = half * bars_a_phrase; i < (half + 1) * bars_a_phrase; ++i) add(stages[i], i);
    }
  }

  std::vector<BarPlan> bars;

 private:
  BarPlan& add(Stage stage, int place) {
    const Style& style = *first_.style;
    BarPlan& plan = bars.emplace_back(first_);
    plan.index = int(bars.size()) - 1;
    plan.stage = stage;
    plan.key_may_change = stage == Stage::close;
    plan.cadences = !style.arrangement && (style.info.outlines.empty() || !style.info.has_drums());
    plan.bar_in_phrase = place % bars_a_phrase;
    plan.swell = phrase_swell[place % 8];
    plan.parts = style.written_parts();
    if (style.arrangement) {
      plan.section = style.arrangement->peak;
      plan.bar_in_section = plan.index % style.arrangement->sections[plan.section].bars;
    }
    // A drummer keeps a two-bar pattern going, and breaks out of it at the end of every other phrase.
    if (place % 8 >= 2 && stage < Stage::close) {
      plan.form.drum_bars_back = 2;
      plan.form.likeness[int(Part::drums)] = Likeness::exact;
    }
    return plan;
  }

  static void bring_back(BarPlan& plan, int bars_back, Likeness melody, Likeness accompaniment) {
    plan.keeps_chords = true;
    plan.form.bars_back = bars_back;
    plan.form.likeness[int(Part::lead)] = melody;
    for (const Part part : accompanying_parts) plan.form.likeness[int(part)] = accompaniment;
  }

  const BarPlan& first_;
  Random& random_;
};

}  // namespace

std::unique_ptr<PieceForm> phrase_form(const BarPlan& first, const Steering& steering, Random& random) {
  const int home = first.transposition;
  const auto away = [&] {
    return steering.key ? home : nearest_transposition(home + random.pick(std::array{0, 5, 7}));
  };
  const auto theme =
      steering.theme
          ? std::make_shared<const Passage>(adapt_theme(*steering.theme, first.metre, first.minor,
                                                        steering.key ? std::optional(home) : std::nullopt))
          : nullptr;
  PhrasePlanner planner(first, random);
  const auto come_home = [&] { theme ? planner.add_theme_section(theme) : planner.add_returning_section(0); };
  theme ? come_home() : planner.add_new_section(first.minor, home, -0.1);
  const int second = static_cast<int>(planner.bars.size());
  // A middling mood is neither dark nor bright throughout: its second section is in the relative key.
  const bool mixed = !steering.key && !steering.scale && std::abs(steering.mood - 0.5) < 0.2;
  planner.add_new_section(first.minor != mixed, mixed ? home : away(), 0.2);
  come_home();
  if (random.chance(0.5)) {
    random.chance(0.5) ? planner.add_new_section(first.minor, away(), -0.3)
                       : planner.add_returning_section(second);
    come_home();
  }
  return std::make_unique<PlannedBars>(std::move(planner.bars));
}

}  // namespace tarrean
