#pragma once

#include <stdint.h>

namespace tarrean {

/// Sets up the I2C bus. A stuck bus then costs milliseconds, and never hangs the board.
void start_i2c();

/// Wakes the accelerometer, for a range of 8 g. False if none answers.
bool wake_mpu();

/// x, y and z. False if it does not answer, or has lost power and is asleep again.
bool read_mpu(int16_t (&milli_g)[3]);

}  // namespace tarrean
