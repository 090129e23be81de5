// A timer paces the converter, so nothing that the main loop does can move a sample in time.
// Each sample is the mean of 8 conversions across its period. Sampled bare, the 120 Hz flicker of room
// lights would fold down to 5 Hz, in among the pulse's own harmonics.

#include "sampler.h"

#include <avr/interrupt.h>
#include <avr/io.h>
#include <util/atomic.h>

#include "pins.h"

namespace tarrean {
namespace {

constexpr uint8_t conversions = 8;  // of each input, for one sample
constexpr uint8_t inputs[] = {heart_input, skin_input};
constexpr uint16_t ticks_a_second = samples_a_second * conversions * 2;

// Shared with the interrupt. ATOMIC_BLOCK is a barrier to the compiler too.
AnalogSample newest;
bool is_new = false;

void start_conversion(uint8_t input) {
  ADMUX = _BV(REFS0) | input;  // against the supply
  ADCSRA |= _BV(ADSC);
}

/// Collects the conversion that the last tick began, which took 104 of the 500 microseconds since.
void on_tick() {
  static uint16_t sums[2], sequence;
  static uint8_t tick;
  sums[tick % 2] += ADC;
  tick = (tick + 1) % (2 * conversions);
  start_conversion(inputs[tick % 2]);
  if (tick != 0) return;
  const auto mean = [](uint16_t sum) { return int16_t((sum + conversions / 2) / conversions); };
  newest = {sequence++, mean(sums[0]), mean(sums[1])};
  is_new = true;
  sums[0] = sums[1] = 0;
}

}  // namespace

void start_sampling() {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    start_conversion(inputs[0]);
    TCCR1A = 0;
    TCCR1B = _BV(WGM12) | _BV(CS11);  // restart at OCR1A; count every 8th cycle
    OCR1A = F_CPU / 8 / ticks_a_second - 1;
    TCNT1 = 0;
    TIFR1 = _BV(OCF1A);
    TIMSK1 = _BV(OCIE1A);
  }
}

bool take_sample(AnalogSample& sample) {
  bool taken = false;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    taken = is_new;
    sample = newest;
    is_new = false;
  }
  return taken;
}

}  // namespace tarrean

ISR(TIMER1_COMPA_vect) { tarrean::on_tick(); }
