#include <doctest/doctest.h>

#include "tests/detect/bodies.h"

namespace tarrean::test {
namespace {

/// Light that drifts by about `size`, and no faster than `hertz`, at 100 samples a second.
Wave drifting_light(double size, double hertz, unsigned seed) {
  const double share = 2 * std::numbers::pi * hertz / 100;
  return [=, noise = hiss(2 * size / std::sqrt(share), seed), once = 0.0, twice = 0.0](double time) mutable {
    once += share * (noise(time) - once);
    return twice += share * (once - twice);
  };
}

TEST_CASE("A finger that is lifted gives no beat, and the next one is soon heard") {
  for (const double level : {-900, 0, 2500}) {
    for (int moment = 0; moment < 8; ++moment) {
      const double lifted = 15 + 0.1 * moment, held = pulse(72)(lifted);
      INFO("to a level of ", level, " at ", lifted);
      const Wave wave = [&, first = pulse(72), next = pulse(95), noise = hiss(1)](double time) {
        if (time < lifted || time > 25) return time < lifted ? first(time) : 3 * next(time);
        return held + level * (1 - std::exp((lifted - time) / 0.1)) + noise(time);
      };
      const Heard heard = hear(Kind::ppg, 36, {wave});
      CHECK(heard.of(Signal::beat, lifted + 0.05, 25).empty());
      CHECK(heard.of(Signal::beat, 29.8, 35.5).size() == 9);
    }
  }
}

TEST_CASE("Light that drifts as much as a pulse gives no beat, once a lifted finger is 8 s gone") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Wave light = [drift = drifting_light(100, 0.4, seed), noise = hiss(1)](double time) {
      return 520 + drift(time) + noise(time);
    };
    CHECK(hear(Kind::ppg, 30, {light}).of(Signal::beat).empty());
    CHECK(hear(Kind::ppg, 30, {broken(pulse(72), 15.4, 30, light)}).of(Signal::beat, 23.4).empty());
  }
}

TEST_CASE("The small pulse of a premature beat is heard, where this heart has no other wave") {
  const Wave wave = [noise = hiss(0.3)](double time) {
    const auto beat = [](double since) { return bump(since, since < 0 ? 0.06 : 0.16); };
    const bool is_premature = time > 20 && int(time / 0.9) % 4 == 0;
    return 500 + 100 * beat(from_event(time, 60 / 0.9)) +
           (is_premature ? 35 * beat(from_event(time - 0.5, 60 / 0.9)) : 0) + noise(time);
  };
  CHECK(hear(Kind::ppg, 60, {wave}).of(Signal::beat, 21.2, 57.2).size() == 40 + 10);
}

TEST_CASE("A sensor whose filter rings after each pulse gives one beat for it, at its rise") {
  const Wave wave = [noise = hiss(1)](double time) {
    const auto swing = [&](double at, double width) { return bump(from_event(time - 0.6 - at, 60), width); };
    return 500 + 300 * swing(0, 0.055) - 50 * swing(0.16, 0.06) + 80 * swing(0.37, 0.06) -
           50 * swing(0.55, 0.07) + noise(time);
  };
  const auto beats = hear(Kind::ppg, 45, {wave}).of(Signal::beat, 5, 45);
  CHECK(beats.size() == 40);
  for (const Reading& beat : beats) CHECK(std::abs(from_event(to_seconds(beat.time) - 0.54, 60)) < 0.04);
}

}  // namespace
}  // namespace tarrean::test
