#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <vector>

#include "sensors/detect/detector.h"

namespace tarrean::test {

/// A signal's value at a time in seconds.
using Wave = std::function<double(double)>;

inline double sine(double turns) { return std::sin(2 * std::numbers::pi * turns); }
inline double bump(double offset, double width) { return std::exp(-0.5 * offset * offset / (width * width)); }

/// Seconds from the nearest event. Events fall on multiples of the period.
inline double from_event(double time, double per_minute) { return std::remainder(time, 60 / per_minute); }

inline Wave hiss(double size, unsigned seed = 1) {
  return
      [=, random = std::mt19937(seed)](double) mutable { return size * std::normal_distribution()(random); };
}

/// P, Q, R, S and T waves in mV, on a wandering baseline.
inline Wave ecg(double bpm, double t_wave = 0.3) {
  return [=, noise = hiss(0.01)](double time) {
    const double squeeze = std::sqrt(60 / bpm);
    const auto wave = [&](double at, double width) { return bump(from_event(time - at, bpm), width); };
    return 0.15 * wave(-0.16 * squeeze, 0.02) - 0.1 * wave(-0.025, 0.008) + wave(0, 0.01) -
           0.25 * wave(0.03, 0.009) + t_wave * wave(0.28 * squeeze, 0.045 * squeeze) +
           0.3 * sine(0.25 * time) + noise(time);
  };
}

/// A quick rise, a slow fall and a dicrotic wave, in counts.
inline Wave pulse(double bpm) {
  return [=, noise = hiss(1)](double time) {
    const double phase = from_event(time, bpm) * bpm / 60;
    const double dicrotic = std::remainder(phase - 0.38, 1);
    return 500 + 100 * bump(phase, phase < 0 ? 0.07 : 0.15) + 35 * bump(dicrotic, 0.1) +
           15 * sine(0.2 * time) + noise(time);
  };
}

/// Along gravity in m/s², bearing down hardest 70 ms after each footfall.
inline Wave gait(double cadence, double from = 0, double until = HUGE_VAL) {
  return [=, noise = hiss(0.05)](double time) {
    const double bounce = 3 * sine((time - 0.07) * cadence / 60 + 0.25);
    return 9.81 + (time > from && time < until ? bounce : 0) + noise(time);
  };
}

inline Wave breathing(double per_minute) {
  return [=, noise = hiss(0.01)](double time) {
    return 5 + sine(time * per_minute / 60) + 0.1 * sine(1.2 * time) + noise(time);
  };
}

/// In µS, with a response of 0.5 that peaks 1.4 s after each of `starts`.
inline Wave skin(const std::vector<double>& starts) {
  return [=, noise = hiss(0.002)](double time) {
    double level = 5 + noise(time);
    for (const double start : starts) {
      if (time > start) level += 0.93 * (std::exp(-(time - start) / 3.3) - std::exp(-(time - start) / 0.7));
    }
    return level;
  };
}

/// `wave`, with `fault` in its place for a while.
inline Wave broken(const Wave& wave, double from, double until, const Wave& fault) {
  return [=](double time) { return time >= from && time < until ? fault(time) : wave(time); };
}

inline Wave constant(double value) {
  return [=](double) { return value; };
}

struct Device {
  double rate = 100;
  double gain = 1;
  double packet = 0;  // seconds between deliveries; samples are stamped on arrival
  double start = 0;
  double loss = 0;    // the share of samples that never arrive
  double jitter = 0;  // seconds; the most that a sample is held up
};

/// What a detector said.
struct Heard {
  std::vector<Reading> readings;

  std::vector<Reading> of(Signal signal, double from = 0, double until = HUGE_VAL) const {
    std::vector<Reading> chosen;
    std::ranges::copy_if(readings, std::back_inserter(chosen), [&](const Reading& reading) {
      return reading.signal == signal && to_seconds(reading.time) >= from && to_seconds(reading.time) < until;
    });
    return chosen;
  }

  /// The largest distance from `truth`; infinite when there is no reading.
  double worst(Signal signal, double truth, double from, double until = HUGE_VAL) const {
    const auto chosen = of(signal, from, until);
    double error = chosen.empty() ? HUGE_VAL : 0;
    for (const Reading& reading : chosen) error = std::max(error, std::abs(reading.value - truth));
    return error;
  }
};

/// For `accel`, one wave is read by a sensor that is tilted against it.
inline Heard hear(Kind kind, double seconds, const std::vector<Wave>& channels, const Device& device = {}) {
  Heard heard;
  const auto detector = make_detector(kind);
  std::mt19937 random(1);
  std::uniform_real_distribution share;
  double arrival = 0;
  for (int index = 0; index < seconds * device.rate; ++index) {
    const double time = index / device.rate;
    if (share(random) < device.loss) continue;
    const double sent = device.packet > 0 ? std::ceil(time / device.packet) * device.packet : time;
    arrival = std::max(arrival, sent + device.jitter * share(random));
    Sample sample{.time = from_seconds(device.start + arrival), .channels = 0};
    for (const Wave& wave : channels) sample.values[sample.channels++] = device.gain * wave(time);
    if (kind == Kind::accel && sample.channels == 1) {
      const double along = sample.values[0];
      sample = {sample.time, {0.6 * along, -0.64 * along, 0.48 * along}, 3};
    }
    detector->push(sample, heard.readings);
  }
  return heard;
}

}  // namespace tarrean::test
