#include "model/compose/levels.h"

#include <algorithm>
#include <cmath>

namespace tarrean {

Levels latch_levels(const Steering& steering, const StyleInfo& style, const std::optional<Levels>& held) {
  const auto latch = [&](int Levels::*level, double control, const LevelRange& range) {
    const double exact =
        std::lerp(range[0], range[1], std::isnan(control) ? 0.5 : std::clamp(control, 0.0, 1.0));
    return held && std::abs(exact - *held.*level) < 0.75 ? *held.*level
                                                         : static_cast<int>(std::lround(exact));
  };
  const double dark_below = !held ? 0.5 : held->dark ? 0.54 : 0.46;
  return {latch(&Levels::energy, steering.energy, style.energy),
          latch(&Levels::mood, steering.mood, {0.6, mood_levels - 1.2}),
          latch(&Levels::pitch_register, steering.pitch_register, style.pitch_register),
          latch(&Levels::tension, steering.tension, style.tension),
          latch(&Levels::tension_tenths, steering.tension, {0, 10}),
          latch(&Levels::temperature_tenths, steering.temperature / 2, {0, 20}),
          steering.mood < dark_below};
}

}  // namespace tarrean
