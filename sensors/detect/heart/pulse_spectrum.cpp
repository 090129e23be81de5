#include "sensors/detect/heart/pulse_spectrum.h"

#include <complex>
#include <numeric>

namespace tarrean {
namespace {

constexpr std::size_t lowest_bin = 24, highest_bin = 157;  // 35 to 230 beats a minute
constexpr std::size_t frames_to_start = 100;
constexpr double chance_of_a_leap = 1e-9;  // to any rate, beside 1 for the likeliest

PulseWindow latest_window(const MotionCanceller::History& history) {
  PulseWindow window{};
  for (std::size_t age = 0; age < window.size(); ++age) window[window.size() - 1 - age] = history.ago(age);
  return window;
}

/// Evens the loudness out, so that one jolt does not outweigh seconds of pulse.
PulseWindow levelled(const PulseWindow& window) {
  constexpr std::size_t reach = 15;
  std::array<double, std::tuple_size_v<PulseWindow> + 1> energy{};
  for (std::size_t index = 0; index < window.size(); ++index)
    energy[index + 1] = energy[index] + squared(window[index]);
  const double floor = 0.1 * energy.back() / static_cast<double>(window.size()) + 1e-200;
  PulseWindow even{};
  for (std::size_t index = 0; index < window.size(); ++index) {
    const std::size_t from = index - std::min(index, reach), to = std::min(index + reach + 1, window.size());
    even[index] =
        window[index] / std::sqrt((energy[to] - energy[from]) / static_cast<double>(to - from) + floor);
  }
  return even;
}

double highest_of(const RateBins& power) {
  return *std::max_element(&power[lowest_bin], &power[highest_bin]) + 1e-200;
}

/// Weighted by rate, or the slow end of any drift would pass for a pulse.
double purity_at(RateBins power, std::size_t peak) {
  for (std::size_t bin = 0; bin < power.size(); ++bin) power[bin] *= static_cast<double>(bin);
  const auto around = [&](std::size_t bin) { return std::accumulate(&power[bin - 4], &power[bin + 5], 0.0); };
  return (around(peak) + around(2 * peak)) / std::accumulate(power.begin(), power.end(), 1e-200);
}

/// The peak of the spectrum beside `likeliest`, between bins. The belief trails a changing rate; this does
/// not.
double peak_near(const RateBins& power, std::size_t likeliest) {
  const double highest = highest_of(power);
  double moment = 0, weights = 1e-200;
  for (std::size_t bin = likeliest - 8; bin <= likeliest + 8; ++bin) {
    const double offset = static_cast<double>(bin) - static_cast<double>(likeliest);
    const double weight = std::pow(power[bin] / highest, 8) * std::exp(-0.5 * squared(offset / 4));
    moment += weight * offset;
    weights += weight;
  }
  return static_cast<double>(likeliest) + moment / weights;
}

/// Turns since the crest at the newest frame, by the last three seconds.
double phase_of(const PulseWindow& wave, double turns_per_frame) {
  constexpr std::size_t frames = 75;
  std::complex<double> sum;
  for (std::size_t age = 0; age < frames; ++age) {
    const double angle = full_turn * turns_per_frame * static_cast<double>(age);
    sum += wave[wave.size() - 1 - age] * std::polar(static_cast<double>(frames - age), angle);
  }
  return std::arg(sum) / full_turn;
}

}  // namespace

PulseSpectrum::PulseSpectrum(int channels)
    : optical_channels_(channels > 3 ? channels - 3 : std::min(channels, 2)),
      has_axes_(channels > 3),
      bands_(channels, BandPass(has_axes_ ? 0.7 : 0.6, 5, rate)) {}

std::optional<PulseEstimate> PulseSpectrum::add(const Channels& frame) {
  if (has_axes_) add_motion(frame);
  for (std::size_t channel = 0; channel < optical_channels_; ++channel) {
    optical_[channel].push(bands_[channel](frame[channel]));
    if (has_axes_) cancellers_[channel].learn(optical_[channel], axes_);
  }
  if (++frames_ < frames_to_start || frames_ % frames_between_estimates != 0) return std::nullopt;
  return estimate();
}

void PulseSpectrum::add_motion(const Channels& frame) {
  const double* axis = &frame[optical_channels_];
  const double gravity = gravity_.add(std::hypot(axis[0], axis[1], axis[2])) + 1e-100;
  double power = 0;
  for (std::size_t index = 0; index < 3; ++index) {
    axes_[index].push(bands_[optical_channels_ + index](axis[index]) / gravity);
    power += squared(axes_[index].ago(0));
  }
  motion_power_.add(power);
  earlier_motion_power_.add(power);
}

PulseWindow PulseSpectrum::pulse_wave() const {
  PulseWindow sum{};
  for (std::size_t channel = 0; channel < optical_channels_; ++channel) {
    const PulseWindow window = levelled(has_axes_ ? cancellers_[channel].cleaned(optical_[channel], axes_)
                                                  : latest_window(optical_[channel]));
    for (std::size_t index = 0; index < sum.size(); ++index) sum[index] += window[index];
  }
  return sum;
}

RateBins PulseSpectrum::power_of(const PulseWindow& window) const {
  std::array<float, fft_size> padded{};
  for (std::size_t index = 0; index < window.size(); ++index) {
    const auto edge = static_cast<double>(std::min(index + 1, window.size() - index));
    padded[index] = static_cast<float>(window[index] * ramp(edge, 0, 4));
  }
  std::array<std::complex<float>, fft_size / 2> spectrum{};
  fft_.transform_real(padded.data(), spectrum.data());
  RateBins power{};
  for (std::size_t bin = 1; bin < power.size(); ++bin) power[bin] = std::norm(spectrum[bin]);
  return power;
}

/// The rate wanders between estimates, and mostly upward when the body has begun to work harder.
void PulseSpectrum::let_belief_drift() {
  constexpr double still = 0.02;  // g
  const double effort = 1 - (std::sqrt(earlier_motion_power_.mean()) + still) / (motion() + still);
  const double upward = 0.9 * std::max(effort, -0.1);
  for (int pass = 0; pass < 3; ++pass) {
    const RateBins before = belief_;
    for (std::size_t bin = lowest_bin; bin < highest_bin; ++bin) {
      belief_[bin] = ((1 + upward) * before[bin - 1] + 2 * before[bin] + (1 - upward) * before[bin + 1]) / 4;
    }
  }
}

std::size_t PulseSpectrum::likeliest_bin(const RateBins& power) {
  // A pulse has an overtone, at rest often the stronger. It never counts alone, or half the rate would win.
  const double overtone_share = moving() ? 0.5 : 3;
  RateBins support{};
  for (std::size_t bin = lowest_bin; bin < highest_bin; ++bin) {
    const double overtone = std::max({power[2 * bin - 1], power[2 * bin], power[2 * bin + 1]});
    support[bin] = power[bin] + std::min(power[bin] * overtone_share, overtone);
  }
  let_belief_drift();
  const double highest = highest_of(support);
  for (std::size_t bin = lowest_bin; bin < highest_bin; ++bin) {
    // The root, as one window is much like the last and brings little news.
    const double seen = std::sqrt(support[bin] / highest + 0.02);
    // Few hearts are very slow in a moving body, and most of the arm's power lies there.
    const double too_slow = ramp(motion(), 0.03, 0.15) * ramp(static_cast<double>(bin) * bpm_per_bin, 75, 45);
    belief_[bin] = (belief_[bin] + chance_of_a_leap) * seen * (1 - 0.3 * too_slow);
  }
  const auto likeliest = std::ranges::max_element(belief_);
  const double scale = 1 / *likeliest;
  for (double& belief : belief_) belief *= scale;
  return likeliest - belief_.begin();
}

PulseEstimate PulseSpectrum::estimate() {
  const PulseWindow wave = pulse_wave();
  const RateBins power = power_of(wave);
  const std::size_t likeliest = likeliest_bin(power);
  const double peak = peak_near(power, likeliest);
  const double purity = purity_at(power, likeliest);
  const double bpm = peak * bpm_per_bin;
  bpm_ = std::lerp(bpm_.value_or(bpm), bpm, std::lerp(0.3, 1, ramp(purity, 0.05, 0.5)));
  return {*bpm_, phase_of(wave, peak / fft_size), purity};
}

}  // namespace tarrean
