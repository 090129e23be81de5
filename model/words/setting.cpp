#include "model/words/setting.h"

#include <algorithm>
#include <cmath>

namespace tarrean {

double energy_level(double notes_a_quarter) {
  return std::clamp(4 * std::log2(std::max(notes_a_quarter, 0.5) / 0.5), 0.0, energy_levels - 1.0);
}

double register_level(double mean_pitch) {
  return std::clamp((mean_pitch - 42) / 2, 0.0, register_levels - 1.0);
}

double mood_level(double brightness) { return std::clamp(4 + 8 * brightness, 0.0, mood_levels - 1.0); }

int tension_level(double clash) {
  constexpr std::array<double, tension_levels - 1> bounds{0.002, 0.01, 0.02, 0.033, 0.05, 0.075, 0.11};
  return static_cast<int>(std::ranges::upper_bound(bounds, clash) - bounds.begin());
}

double notes_a_quarter_at(int energy) { return 0.5 * std::exp2(energy / 4.0); }

int mean_pitch_at(int pitch_register) { return 42 + 2 * pitch_register; }

BarShape BarShape::of(Metre metre) {
  const int sixteenths = std::max(1, static_cast<int>(std::ceil(4 * metre.quarters())));
  return {sixteenths * pulses_a_sixteenth, metre.unit == 8 && metre.count % 3 == 0};
}

Metre metre_for(BarShape shape) {
  if (!shape.compound && shape.length % pulses_a_quarter == 0) return {shape.length / pulses_a_quarter, 4};
  if (shape.length % (pulses_a_quarter / 2) == 0) return {shape.length / (pulses_a_quarter / 2), 8};
  return {std::min(32, shape.length / pulses_a_sixteenth), 16};
}

BeatPlace BarShape::beat(int index) const {
  const int onset = index * beat_length();
  return {onset, std::min(beat_length(), length - onset), index, beats() - 1 - index, *this};
}

}  // namespace tarrean
