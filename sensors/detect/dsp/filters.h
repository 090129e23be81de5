#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tarrean {

inline constexpr double full_turn = 2 * std::numbers::pi;

constexpr double squared(double value) { return value * value; }

/// 0 at `none`, 1 at `full`, straight between them and level beyond.
constexpr double ramp(double value, double none, double full) {
  return std::clamp((value - none) / (full - none), 0.0, 1.0);
}

/// A second-order Butterworth filter. It starts as if its first input had always been there.
class Butterworth {
 public:
  static Butterworth low_pass(double hertz, double rate) { return {hertz / rate, true}; }
  static Butterworth high_pass(double hertz, double rate) { return {hertz / rate, false}; }

  double operator()(double in) {
    if (!started_) {
      in1_ = in2_ = in;
      out1_ = out2_ = middle_ > 0 ? in : 0;
      started_ = true;
    }
    const double out = gain_ * (in + middle_ * in1_ + in2_) - back1_ * out1_ - back2_ * out2_;
    in2_ = in1_;
    in1_ = in;
    out2_ = out1_;
    out1_ = out;
    return out;
  }

 private:
  Butterworth(double cycles_per_sample, bool low) : middle_(low ? 2 : -2) {
    const double warped = std::tan(std::numbers::pi * cycles_per_sample);
    const double norm = 1 / (1 + std::numbers::sqrt2 * warped + squared(warped));
    gain_ = low ? squared(warped) * norm : norm;
    back1_ = 2 * (squared(warped) - 1) * norm;
    back2_ = (1 - std::numbers::sqrt2 * warped + squared(warped)) * norm;
  }

  double middle_, gain_ = 0, back1_ = 0, back2_ = 0;
  double in1_ = 0, in2_ = 0, out1_ = 0, out2_ = 0;
  bool started_ = false;
};

class BandPass {
 public:
  BandPass(double low_hertz, double high_hertz, double rate)
      : high_(Butterworth::high_pass(low_hertz, rate)), low_(Butterworth::low_pass(high_hertz, rate)) {}

  double operator()(double in) { return low_(high_(in)); }

 private:
  Butterworth high_, low_;
};

/// The mean of all values so far, until there are `memory` of them; from then on older ones fade.
class FadingMean {
 public:
  explicit FadingMean(double memory) : memory_(memory) {}

  double add(double value) {
    if (count_ < memory_) weight_ = 1 / ++count_;
    return mean_ += (value - mean_) * weight_;
  }
  double mean() const { return mean_; }
  double count() const { return count_; }

 private:
  double memory_, count_ = 0, weight_ = 1, mean_ = 0;
};

/// Tells which way up a signal is, given that its positive excursions are the sharper ones.
class Polarity {
 public:
  explicit Polarity(double memory) : skew_(memory), size_(memory) {}

  /// +1, or -1 for a signal that is upside down.
  double add(double value) {
    const double cube = value * value * value;
    if (sign_ * skew_.add(cube) < -0.2 * size_.add(std::abs(cube))) sign_ = -sign_;
    return sign_;
  }

 private:
  FadingMean skew_, size_;
  double sign_ = 1;
};

/// Where the parabola through three evenly spaced values peaks, in steps from the middle one.
constexpr double peak_offset(double before, double middle, double after) {
  const double bend = before - 2 * middle + after;
  return bend < 0 ? std::clamp(0.5 * (before - after) / bend, -0.5, 0.5) : 0;
}

}  // namespace tarrean
