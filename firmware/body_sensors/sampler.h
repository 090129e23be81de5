#pragma once

#include <stdint.h>

namespace tarrean {

constexpr uint16_t samples_a_second = 125;

struct AnalogSample {
  uint16_t sequence;  // counts every sample, so one that was not taken in time shows as a gap
  int16_t heart;      // 0 to 1023
  int16_t skin;
};

/// Takes over Timer1 and the converter: `analogRead`, and PWM on pins 9 and 10, no longer work.
void start_sampling();

/// True, once, for each new sample.
bool take_sample(AnalogSample& sample);

}  // namespace tarrean
