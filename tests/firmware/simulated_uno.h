#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

struct avr_t;

namespace tarrean {

/// An MPU-6050 as its register map describes it: asleep, reading zeros, until it is woken.
struct SimulatedMpu {
  bool plugged_in = false;
  std::array<double, 3> g{};
  std::array<std::uint8_t, 128> registers{};

  SimulatedMpu() { lose_power(); }
  void lose_power();
  std::uint8_t read(std::uint8_t number) const;
};

struct SentLine {
  double seconds;  // when its last byte left
  std::string text;
};

/// The built sketch on an ATmega328P at 16 MHz, under simavr.
class SimulatedUno {
 public:
  SimulatedUno();
  SimulatedUno(const SimulatedUno&) = delete;
  ~SimulatedUno();

  /// Drives digital pin 0 to 13 from outside.
  void set_pin(int pin, bool high);
  /// The lines that were completed meanwhile.
  std::vector<SentLine> run(double seconds);

  /// Of A0 and A1, at a time in seconds.
  std::array<std::function<double(double)>, 2> volts{[](double) { return 0; }, [](double) { return 0; }};
  SimulatedMpu mpu;

 private:
  template <void (SimulatedUno::*handler)(std::uint32_t)>
  void listen(std::uint32_t peripheral, int signal);
  void raise(std::uint32_t peripheral, int signal, std::uint32_t value);
  double now() const;
  void on_conversion(std::uint32_t);
  void on_serial(std::uint32_t byte);
  void on_i2c(std::uint32_t event);

  avr_t* avr_;
  std::uint16_t driven_pins_ = 0, high_pins_ = 0;
  std::string partial_line_;
  std::vector<SentLine> lines_;
  bool mpu_selected_ = false, mpu_awaits_register_ = false;
  std::uint8_t mpu_register_ = 0;
};

}  // namespace tarrean
