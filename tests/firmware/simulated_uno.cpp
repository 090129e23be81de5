#include "tests/firmware/simulated_uno.h"

#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_twi.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace tarrean {
namespace {

constexpr std::uint32_t uart = AVR_IOCTL_UART_GETIRQ('0'), i2c = AVR_IOCTL_TWI_GETIRQ(0);
constexpr int mpu_address = 0x68;

}  // namespace

void SimulatedMpu::lose_power() {
  registers.fill(0);
  registers[0x6B] = 0x40;
  registers[0x75] = mpu_address;
}

std::uint8_t SimulatedMpu::read(std::uint8_t number) const {
  const bool asleep = (registers[0x6B] & 0x40) != 0;
  if (asleep || number < 0x3B || number > 0x40) return registers.at(number);
  const int counts_a_g = 16384 >> (registers[0x1C] >> 3 & 3);
  const long counts = std::clamp(std::lround(g[(number - 0x3B) / 2] * counts_a_g), -32768L, 32767L);
  return (number - 0x3B) % 2 == 0 ? counts >> 8 : counts;
}

SimulatedUno::SimulatedUno() : avr_(avr_make_mcu_by_name("atmega328p")) {
  static elf_firmware_t sketch = [] {
    elf_firmware_t loaded{};
    if (elf_read_firmware(SKETCH_ELF, &loaded) != 0) throw std::runtime_error("cannot load " SKETCH_ELF);
    return loaded;
  }();
  avr_init(avr_);
  avr_load_firmware(avr_, &sketch);
  avr_->frequency = 16'000'000;
  avr_->vcc = avr_->avcc = avr_->aref = 5000;
  // By default simavr sleeps in real time when the chip does, and echoes its serial output.
  avr_->sleep = [](avr_t*, avr_cycle_count_t) {};
  std::uint32_t flags = 0;
  avr_ioctl(avr_, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  listen<&SimulatedUno::on_conversion>(AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER);
  listen<&SimulatedUno::on_serial>(uart, UART_IRQ_OUTPUT);
  listen<&SimulatedUno::on_i2c>(i2c, TWI_IRQ_OUTPUT);
}

SimulatedUno::~SimulatedUno() {
  avr_terminate(avr_);
  std::free(avr_);
}

void SimulatedUno::set_pin(int pin, bool high) {
  driven_pins_ |= 1 << pin;
  high_pins_ = (high_pins_ & ~(1 << pin)) | (high << pin);
  const unsigned char port = pin < 8 ? 'D' : 'B';
  const int shift = pin / 8 * 8;
  // Without this, the chip's pull-ups would win.
  avr_ioport_external_t outside{port, std::uint8_t(driven_pins_ >> shift), std::uint8_t(high_pins_ >> shift)};
  avr_ioctl(avr_, AVR_IOCTL_IOPORT_SET_EXTERNAL(port), &outside);
  raise(AVR_IOCTL_IOPORT_GETIRQ(port), pin % 8, high);
}

std::vector<SentLine> SimulatedUno::run(double seconds) {
  const auto end = avr_->cycle + avr_cycle_count_t(seconds * avr_->frequency);
  while (avr_->cycle < end) {
    const int state = avr_run(avr_);
    if (state == cpu_Done || state == cpu_Crashed) throw std::runtime_error("the sketch has stopped");
  }
  return std::exchange(lines_, {});
}

template <void (SimulatedUno::*handler)(std::uint32_t)>
void SimulatedUno::listen(std::uint32_t peripheral, int signal) {
  const auto notify = [](avr_irq_t*, std::uint32_t value, void* self) {
    (static_cast<SimulatedUno*>(self)->*handler)(value);
  };
  avr_irq_register_notify(avr_io_getirq(avr_, peripheral, signal), notify, this);
}

void SimulatedUno::raise(std::uint32_t peripheral, int signal, std::uint32_t value) {
  avr_raise_irq(avr_io_getirq(avr_, peripheral, signal), value);
}

double SimulatedUno::now() const { return double(avr_->cycle) / avr_->frequency; }

void SimulatedUno::on_conversion(std::uint32_t) {
  for (const int input : {0, 1}) {
    raise(AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + input, std::lround(1000 * volts[input](now())));
  }
}

void SimulatedUno::on_serial(std::uint32_t byte) {
  partial_line_ += char(byte);
  if (byte == '\n') lines_.push_back({now(), std::exchange(partial_line_, {})});
}

void SimulatedUno::on_i2c(std::uint32_t event) {
  avr_twi_msg_irq_t packed{};
  packed.u.v = event;
  const avr_twi_msg_t message = packed.u.twi;
  const auto answer = [&](int condition, std::uint8_t data) {
    raise(i2c, TWI_IRQ_INPUT, avr_twi_irq_msg(condition, message.addr, data));
  };
  if (message.msg & TWI_COND_STOP) mpu_selected_ = false;
  if (message.msg & TWI_COND_START) {
    mpu_selected_ = mpu.plugged_in && message.addr >> 1 == mpu_address;
    mpu_awaits_register_ = true;
    if (mpu_selected_) answer(TWI_COND_ACK, 1);
  }
  if (!mpu_selected_) return;
  if (message.msg & TWI_COND_WRITE) {
    (std::exchange(mpu_awaits_register_, false) ? mpu_register_ : mpu.registers.at(mpu_register_++)) =
        message.data;
    answer(TWI_COND_ACK, 1);
  }
  if (message.msg & TWI_COND_READ) answer(TWI_COND_READ, mpu.read(mpu_register_++));
}

}  // namespace tarrean

/// simavr's `avr_terminate` leaves its own tables of interrupts allocated.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer names it
extern "C" const char* __lsan_default_suppressions() { return "leak:libsimavr"; }
