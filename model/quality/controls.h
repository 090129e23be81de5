#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "model/quality/take.h"

namespace tarrean {

/// A control, and what it is meant to move.
struct AudibleControl {
  std::string_view name;
  double Steering::*asked;
  double TakeMeasures::*played;
  double target;  // rank correlation
};

inline constexpr std::array<AudibleControl, 4> audible_controls{{
    {"energy", &Steering::energy, &TakeMeasures::notes_a_beat, 0.9},
    {"mood", &Steering::mood, &TakeMeasures::brightness, 0.7},
    {"register", &Steering::pitch_register, &TakeMeasures::mean_pitch, 0.9},
    {"tension", &Steering::tension, &TakeMeasures::clash, 0.6},
}};

/// The rank correlation of one control with each control's measure, over 24-bar takes that sweep it from 0 to
/// 1, each with a seed of its own.
std::array<double, 4> sweep(const Steering& rest, const AudibleControl& control, int takes,
                            std::uint64_t seed);

/// How well our labels tell the quadrants that people gave to clips: the area under the ROC curve.
struct LabelCheck {
  int clips = 0;
  double energy_for_arousal = 0;
  double mood_for_valence = 0;
};
/// `folder` holds EMOPIA, whose files are named for their quadrant.
LabelCheck check_labels(const std::filesystem::path& folder);

}  // namespace tarrean
