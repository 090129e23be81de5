#pragma once

#include <deque>

#include "model/compose/bar_plan.h"

namespace tarrean {

struct OutlineLevel {
  int Conditions::*of_bar;
  int ControlLevels::*asked;
  double reach;  // how far from what is asked an outline is still likely to be chosen
};
inline constexpr std::array<OutlineLevel, 4> outline_levels{
    {{&Conditions::energy, &ControlLevels::energy, 1.1},
     {&Conditions::mood, &ControlLevels::mood, 2},
     {&Conditions::pitch_register, &ControlLevels::pitch_register, 5},
     {&Conditions::tension, &ControlLevels::tension, 1.8}}};

double mean_level(std::span<const Conditions> bars, int Conditions::*level);
std::span<const Conditions> opening_of(std::span<const Conditions> bars);

/// Draws each piece's outline from those of its style that suit the controls and have not played lately.
class OutlineChoice {
 public:
  /// It may have another metre than `first`, unless `keeps_metre`.
  const Outline& draw(const BarPlan& first, const ControlLevels& levels, bool keeps_metre, Random& random);

 private:
  std::deque<std::size_t> lately_;  // indices, the latest first
};

}  // namespace tarrean
