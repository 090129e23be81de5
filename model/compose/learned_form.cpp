// An outline is a real piece without its notes: where its phrases close, which bars come back and how
// closely, which parts play, and how its density, height and harmony rise and fall. A piece takes one that is
// near the controls, moves its levels the rest of the way, and leaves the notes to the network.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/compose/planned_bars.h"

namespace tarrean {
namespace {

struct Level {
  int Conditions::*of_bar;
  int ControlLevels::*asked;
  double reach;  // how far from what is asked an outline is still likely to be chosen
};
constexpr std::array<Level, 4> outline_levels{
    {{&Conditions::energy, &ControlLevels::energy, 1.1},
     {&Conditions::mood, &ControlLevels::mood, 1.3},
     {&Conditions::pitch_register, &ControlLevels::pitch_register, 3.5},
     {&Conditions::tension, &ControlLevels::tension, 1.8}}};

double mean_level(std::span<const Conditions> bars, int Conditions::*level) {
  double sum = 0;
  for (const Conditions& bar : bars) sum += bar.*level;
  return sum / double(bars.size());
}

/// The opening counts most, since the controls may not stay where they are.
std::span<const Conditions> opening_of(std::span<const Conditions> bars) {
  return bars.first(std::min<std::size_t>(bars.size(), 32));
}

const Outline& choose_outline(const BarPlan& first, const ControlLevels& levels, bool keeps_metre,
                              Random& random) {
  const Outline* chosen = nullptr;
  double best = 0;
  for (const Outline& outline : first.style->info.outlines) {
    // With Gumbel's noise, the highest claim is a draw in proportion to e^claim.
    double claim = -std::log(-std::log(std::max(random.uniform(), 1e-300)));
    claim -= 8 * (outline.bars[0].minor != first.minor) + 4 * (keeps_metre && outline.metre != first.metre);
    for (const auto& [of_bar, asked, reach] : outline_levels)
      claim -= std::pow((mean_level(opening_of(outline.bars), of_bar) - levels.*asked) / reach, 2) / 2;
    if (chosen && claim <= best) continue;
    best = claim;
    chosen = &outline;
  }
  return *chosen;
}

/// From the first eight bars that are as full as the whole.
std::span<const Conditions> without_introduction(std::span<const Conditions> bars) {
  const double usual = mean_level(bars, &Conditions::energy);
  while (bars.size() >= 24 && mean_level(bars.first(8), &Conditions::energy) < usual - 0.5)
    bars = bars.subspan(8);
  return bars;
}

/// 0 where it is not known.
int bass_height(std::span<const Conditions> bars, int bar) {
  constexpr int bass = int(Part::bass);
  while (bar >= 0 && bars[bar].likeness[bass] == Likeness::exact && bars[bar].bars_back > 0)
    bar -= bars[bar].bars_back;
  return bar < 0 ? 0 : bars[bar].outlines[bass].height;
}

/// Every fourth bar has the mode's own chord, so it cannot be a copy of a bar that lacks it.
void free_modal_bar(Conditions& form) {
  if (form.bar_in_eight % 4 != 0 || form.bars_back % 4 == 0) return;
  for (int part = 0; part < part_count; ++part) {
    if (Part(part) == Part::drums || form.likeness[part] < Likeness::varied) continue;
    form.likeness[part] = Likeness::rhythm;
    form.outlines[part].kept = Kept::rhythm;
  }
}

/// A phrase grows towards its middle, and falls away to its close.
void add_swells(std::vector<BarPlan>& bars) {
  for (std::size_t first = 0, last = 0; last < bars.size(); ++last) {
    if (bars[last].stage < Stage::half_close && last - first < 7 && last + 1 < bars.size()) continue;
    for (std::size_t i = first; i <= last; ++i) {
      const double arch = std::sin(std::numbers::pi * (double(i - first) + 0.7) / (double(last - first) + 1));
      bars[i].swell = std::clamp(0.7 * arch - 0.45 + 0.14 * bars[i].form.energy, -1.0, 1.0);
    }
    first = last + 1;
  }
}

}  // namespace

std::unique_ptr<PieceForm> learned_form(const BarPlan& first, const Steering& steering,
                                        const ControlLevels& levels, bool keeps_metre, bool takes_over,
                                        Random& random) {
  const Outline& outline = choose_outline(first, levels, keeps_metre, random);
  const std::span<const Conditions> labels = takes_over ? without_introduction(outline.bars) : outline.bars;
  const bool drummed = first.style->info.parts[int(Part::drums)];
  std::array<double, outline_levels.size()> centres{};
  for (std::size_t i = 0; const auto& [of_bar, asked, reach] : outline_levels) {
    const double mean = mean_level(opening_of(labels), of_bar);
    centres[i++] = mean - std::clamp(0.5 * (mean - levels.*asked), -0.6, 0.6);
  }
  const bool too_far = std::abs(centres[0] - levels.energy) > 2;

  std::vector<BarPlan> bars;
  // A short one, such as a hymn's, has a second verse.
  const int length = int(labels.size()), verses = length <= 24 ? 2 : 1;
  for (int index = 0; index < verses * length; ++index) {
    BarPlan& plan = bars.emplace_back(first);
    Conditions& form = plan.form = labels[index % length];
    plan.metre = keeps_metre ? first.metre : outline.metre;
    plan.index = index;
    plan.stage = index == 0 ? Stage::opening : form.stage == Stage::opening ? Stage::starting : form.stage;
    if (plan.stage == Stage::ending) plan.stage = Stage::close;
    plan.outlined_register = form.pitch_register;
    for (std::size_t i = 0; i < centres.size(); ++i) {
      int& level = form.*outline_levels[i].of_bar;
      level = std::clamp(int(std::lround(level - centres[i])), -4, 4);
    }
    if (index >= length) {
      plan.keeps_chords = true;
      form.bars_back = form.drum_bars_back = length;
      form.likeness.fill(Likeness::varied);
      form.likeness[int(Part::lead)] = Likeness::exact;
      for (PartOutline& part : form.outlines) part.kept = part.height > 0 ? Kept::contour : Kept::nothing;
    }
    if (first.scale && (*first.scale & ~white_keys).any()) free_modal_bar(form);
    // Left to itself, a band stays on one chord.
    const int bass = bass_height(labels, index % length), before = bass_height(labels, index % length - 1);
    plan.moves_root = drummed && bass > 0 && before > 0 && bass != before;
    // A runner must never lose the beat.
    if (drummed) form.parts |= 1 << int(Part::drums);
    if (too_far) form.parts = 0, form.texture = {};
    plan.parts = first.style->written_parts() & std::bitset<part_count>(form.parts != 0 ? form.parts : ~0ULL);
    // A key that the user has set is not left for another.
    const auto home = scale_under(no_chord, first.minor);
    if (outline.bars[0].minor != first.minor || (steering.key && (form.scale & ~home.to_ulong()) != 0))
      form.scale = home.to_ulong();
    // Riffs often do without a third, or have both, and a clear mood needs its own.
    if (std::abs(steering.mood - 0.5) > 0.15 && drummed)
      form.scale = (form.scale | tones_of(tonic_chord(first.minor)).to_ulong()) &
                   ~(first.minor ? 1U << 1 : 1U << 3 | 1U << 8 | 1U << 10);
  }
  bars.back().key_may_change = true;
  if (!drummed) {
    bars.back().stage = Stage::ending;
    bars.back().form.likeness = {};
    bars.back().form.outlines = {};
    bars.back().keeps_chords = false;
    bars.back().parts = first.style->written_parts();
    bars.back().form.parts = 0;
    if (bars.size() > 1) bars[bars.size() - 2].stage = Stage::approach;
  }
  add_swells(bars);
  return std::make_unique<PlannedBars>(std::move(bars));
}

}  // namespace tarrean
