#include "model/train/elements/sets/resonance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/pulse/oscillators.h"

namespace tarrean {

std::vector<float> resonance_of(const HarmonisedTune& tune) {
  constexpr int band_width = Oscillators::count / resonance_bands;
  constexpr float field_gain = 30, amplitude_gain = 10.0F / band_width;  // to about the size of 1
  std::vector<float> features;
  Oscillators oscillators;
  double struck = 0;
  for (const HarmonisedTune::Span& span : tune.spans) {
    std::array<float, resonance_count> row{};
    double at = 0;
    const auto ring_until = [&](double quarters) {
      if (quarters <= at) return;
      oscillators.ring(std::exchange(struck, 0), (quarters - at) * 60 / std::max(span.tempo, 20.0));
      at = quarters;
    };
    for (const MelodyNote& note : span.notes) {
      if (note.onset < 0) continue;
      ring_until(note.onset);
      row[pitch_class(note.pitch)] += field_gain * oscillators.mean_field();
      struck = 1;
    }
    ring_until(span.length);
    const auto& [real, imaginary] = oscillators.state();
    for (int i = 0; i < Oscillators::count; ++i)
      row[12 + i / band_width] += amplitude_gain * std::hypot(real[i], imaginary[i]);
    features.insert(features.end(), row.begin(), row.end());
  }
  return features;
}

}  // namespace tarrean
