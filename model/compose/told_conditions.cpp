#include "model/compose/told_conditions.h"

#include <algorithm>

namespace tarrean {
namespace {

/// Chords and tunes turn to mud low down, so they are moved less far than the bass.
int moved(int height, Part part, int semitones) {
  const int lowest = part == Part::bass ? 31 : part == Part::lead ? 55 : 48;
  return std::clamp(height + semitones, std::min(std::max(height, 31), lowest), 91);
}

}  // namespace

Conditions told_conditions(const BarPlan& bar, const ControlLevels& levels, const Recollection& recalled) {
  Conditions told = bar.form;
  const auto add = [](int& level, int control, int count) {
    level = std::clamp(level + control, 0, count - 1);
  };
  // A key that the user fixes may pull against the mood, and the network has never met the two far apart.
  const int mood =
      bar.minor ? std::min(levels.mood, mood_levels / 2) : std::max(levels.mood, mood_levels / 2);
  add(told.energy, levels.energy, energy_levels);
  add(told.mood, mood, mood_levels);
  add(told.pitch_register, levels.pitch_register - bar.transposition / 2, register_levels);
  add(told.tension, levels.tension, tension_levels);
  told.style = bar.style->info.slot;
  told.minor = bar.minor;
  told.stage = bar.stage;
  for (int part = 0; part < part_count; ++part) {
    Likeness& likeness = told.likeness[part];
    if (std::uint8_t& height = told.outlines[part].height; height > 0)
      height = moved(height, Part(part),
                     mean_pitch_at(told.pitch_register) - mean_pitch_at(bar.outlined_register));
    if (likeness > Likeness::none && told.bars_back_of(Part(part)) > bar.index) likeness = Likeness::none;
    if (likeness == Likeness::exact && !recalled.lines[part].exact) likeness = Likeness::varied;
  }
  return told;
}

}  // namespace tarrean
