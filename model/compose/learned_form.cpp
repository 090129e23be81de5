// An outline is a real piece without its melody and without any pitch: where its phrases close, which bars
// come back and how closely, how its density and height rise and fall, its chords, and the rhythm of its
// accompaniment. A piece takes one that is near the controls, moves its levels the rest of the way, and
// leaves the rest to the network.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/compose/cadence.h"
#include "model/compose/outline_choice.h"
#include "model/compose/planned_bars.h"

namespace tarrean {
namespace {

/// From the first eight bars that are as full as the whole.
std::span<const Conditions> without_introduction(std::span<const Conditions> bars) {
  const double usual = mean_level(bars, &Conditions::energy);
  while (bars.size() >= 24 && mean_level(bars.first(8), &Conditions::energy) < usual - 0.5)
    bars = bars.subspan(8);
  return bars;
}

/// The backing of one of the outline's bars. Its chords are left to the network where they would leave a
/// scale or a key that the user has set.
void give_backing(const Outline& outline, std::size_t bar, bool key_is_set, BarPlan& plan) {
  if (outline.backing.beats.empty() || BarShape::of(plan.metre) != BarShape::of(outline.metre)) return;
  const std::size_t beats = BarShape::of(plan.metre).beats();
  const auto given = std::span(outline.backing.beats).subspan(bar * beats, beats);
  plan.backing.assign(given.begin(), given.end());
  plan.backing_rhythms = outline.backing.rhythms;
  for (Backing::Beat& beat : plan.backing) {
    const bool leaves_key = (tones_of(beat.chord) & ~scale_under(no_chord, plan.minor)).any();
    if (plan.scale || outline.bars[0].minor != plan.minor || (key_is_set && leaves_key))
      beat.chord = no_chord;
  }
}

/// A scale's chords come every fourth bar, so such a bar cannot be a copy of one that lacks them.
void free_for_scale(BarPlan& plan) {
  Conditions& form = plan.form;
  if (!scale_gives_chord(plan) || form.bars_back % 4 == 0) return;
  for (int part = 0; part < part_count; ++part) {
    if (Part(part) == Part::drums || form.likeness[part] < Likeness::varied) continue;
    form.likeness[part] = Likeness::rhythm;
    form.outlines[part].kept = Kept::rhythm;
  }
}

/// Riffs often do without a third, or have both, and a clear mood needs its own.
void stress_mode(BarPlan& plan) {
  const std::bitset<12> foreign = plan.minor ? 1U << 1 : 1U << 3 | 1U << 8;
  plan.form.scale = ((plan.form.scale | tones_of(tonic_chord(plan.minor)).to_ulong()) & ~foreign.to_ulong());
  for (Backing::Beat& beat : plan.backing) {
    if ((tones_of(beat.chord) & foreign).any())
      beat.chord = root_of(beat.chord) == home_tonic(plan.minor) ? tonic_chord(plan.minor) : no_chord;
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
                                        const ControlLevels& levels, const Outline& outline, bool keeps_metre,
                                        bool takes_over) {
  const std::span<const Conditions> labels = takes_over ? without_introduction(outline.bars) : outline.bars;
  const bool drummed = first.style->info.has_drums();
  std::array<double, outline_levels.size()> centres{};
  for (std::size_t i = 0; const auto& [of_bar, asked, reach] : outline_levels) {
    const double mean = mean_level(opening_of(labels), of_bar);
    centres[i++] = mean - std::clamp(0.5 * (mean - levels.*asked), -0.6, 0.6);
  }
  const bool too_far = std::abs(centres[0] - levels.energy) > 2;
  ControlLevels suited = levels;
  suited.energy = int(std::lround(centres[0]));
  suited.mood = int(std::lround(centres[1]));
  suited.temperature_tenths = 10;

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
    free_for_scale(plan);
    give_backing(outline, outline.bars.size() - length + index % length, steering.key.has_value(), plan);
    plan.backing_levels = suited;
    // A runner must never lose the beat.
    if (drummed) form.parts |= 1 << int(Part::drums);
    if (too_far) form.parts = 0, form.texture = {};
    plan.parts = first.style->written_parts() & std::bitset<part_count>(form.parts != 0 ? form.parts : ~0ULL);
    // A key that the user has set is not left for another.
    const auto home = scale_under(no_chord, first.minor);
    if (outline.bars[0].minor != first.minor || (steering.key && (form.scale & ~home.to_ulong()) != 0))
      form.scale = home.to_ulong();
    if (std::abs(steering.mood - 0.5) > 0.1 && drummed && !first.scale) stress_mode(plan);
  }
  bars.back().key_may_change = true;
  if (!drummed) {
    bars.back().stage = Stage::ending;
    bars.back().form.likeness = {};
    bars.back().form.outlines = {};
    bars.back().keeps_chords = false;
    bars.back().backing.clear();
    bars.back().parts = first.style->written_parts();
    bars.back().form.parts = 0;
    if (bars.size() > 1) bars[bars.size() - 2].stage = Stage::approach;
  }
  add_swells(bars);
  return std::make_unique<PlannedBars>(std::move(bars));
}

}  // namespace tarrean
