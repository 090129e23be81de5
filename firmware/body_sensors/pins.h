#pragma once

#include <stdint.h>

// The wiring table is in docs/firmware.md. The MPU-6050 is on A4 (SDA) and A5 (SCL).
namespace tarrean {

constexpr uint8_t heart_input = 0;  // A0
constexpr uint8_t skin_input = 1;   // A1

constexpr uint8_t presence_pin = 2;
constexpr uint8_t ecg_jumper_pin = 4;  // tied to ground at start: A0 carries an ECG, not a pulse
constexpr uint8_t lead_off_plus_pin = 10;
constexpr uint8_t lead_off_minus_pin = 11;

}  // namespace tarrean
