#include "model/pulse/oscillators.h"

#include <doctest/doctest.h>

#include <complex>
#include <numbers>

#include "model/pulse/connections.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

int oscillator_at(double hertz) {
  return int(std::lround((Oscillators::count - 1) * std::log2(hertz / 0.5) / 4));
}

std::complex<double> state_of(const Oscillators& bank, int index) {
  return {bank.state().real[index], bank.state().imaginary[index]};
}

TEST_CASE("the oscillators follow the paper's equation, as integrated plainly in fine steps") {
  using namespace std::complex_literals;
  for (const bool detuned : {false, true}) {
    const int index = oscillator_at(2);
    Oscillators bank(detuned);
    std::complex<double> z;
    for (int frame = 0; frame < 860; ++frame) {
      const double x = frame % 43 == 0 ? 0.25 : 0;
      bank.step(4 * x, {});
      const auto slope = [&](std::complex<double> at) {
        const double power = std::norm(at);
        return double(Oscillators::frequencies()[index]) *
               (at * (2i * std::numbers::pi + (-1.0 + 1i * double(detuned)) * power -
                      power * power / (1 - power)) +
                x / (1 - x) / (1.0 - std::conj(at)));
      };
      constexpr double seconds = 1 / Oscillators::frame_rate / 40;
      for (int part = 0; part < 40; ++part) z += seconds * slope(z + seconds / 2 * slope(z));
    }
    CHECK(std::abs(z) > 0.1);
    CHECK(std::abs(state_of(bank, index) - z) < 1e-3);
  }
}

TEST_CASE("a steady rhythm rings at its rate and its double, and not between") {
  Oscillators bank;
  for (int tap = 0; tap < 30; ++tap) bank.ring(1, 1 / 1.5);
  const auto size = [&](double hertz) { return std::abs(state_of(bank, oscillator_at(hertz))); };
  CHECK(size(1.5) > 4 * size(2.2));
  CHECK(size(3) > 4 * size(2.2));
}

TEST_CASE("connections grow between oscillators that ring together, and stay bounded under any drive") {
  const int two = oscillator_at(2), four = oscillator_at(4), between = oscillator_at(2.9);
  CHECK(Connections(true).strength(two, four) > 0.04);
  CHECK(Connections(true).strength(two, two) == 0);
  Oscillators bank;
  Connections connections(false);
  for (int frame = 0; frame < 860; ++frame) bank.step(frame % 43 == 0, connections.step(bank.state()));
  CHECK(connections.strength(two, four) > 3 * connections.strength(two, between));

  Random random(1);
  for (int frame = 0; frame < 1500; ++frame) bank.step(random.chance(0.8), connections.step(bank.state()));
  for (int i = 0; i < Oscillators::count; ++i) {
    REQUIRE(std::abs(state_of(bank, i)) < 0.9);
    REQUIRE(connections.strength(i, two) < 0.5);
  }
}

}  // namespace
}  // namespace tarrean
