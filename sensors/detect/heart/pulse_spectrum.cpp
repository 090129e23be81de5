#include "sensors/detect/heart/pulse_spectrum.h"

#include <complex>
#include <numeric>

namespace tarrean {
namespace {

constexpr std::size_t lowest_bin = 24, highest_bin = 157;  // 35 to 230 beats a minute
constexpr std::size_t frames_to_start = 100;

PulseWindow latest(const MotionCanceller::History& history) {
  PulseWindow window{};
  for (std::size_t age = 0; age < window.size(); ++age) window[window.size() - 1 - age] = history.ago(age);
  return window;
}

/// Evens the loudness out, so that one jolt does not outweigh seconds of pulse.
PulseWindow levelled(const PulseWindow& window) {
  const std::size_t reach = 20;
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

template <class Bins>
double highest_of(const Bins& power) {
  return *std::max_element(&power[lowest_bin], &power[highest_bin]) + 1e-200;
}

}  // namespace

PulseSpectrum::PulseSpectrum(int channels)
    : optical_channels_(channels > 3 ? channels - 3 : std::min(channels, 2)),
      has_axes_(channels > 3),
      bands_(channels, BandPass(0.7, 5, rate)) {}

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
}

PulseWindow PulseSpectrum::pulse_wave() const {
  PulseWindow sum{};
  for (std::size_t channel = 0; channel < optical_channels_; ++channel) {
    const PulseWindow window = levelled(has_axes_ ? cancellers_[channel].cleaned(optical_[channel], axes_)
                                                  : latest(optical_[channel]));
    for (std::size_t index = 0; index < sum.size(); ++index) sum[index] += window[index];
  }
  return sum;
}

PulseSpectrum::Bins PulseSpectrum::power_of(const PulseWindow& window) const {
  std::array<float, fft_size> padded{};
  for (std::size_t index = 0; index < window.size(); ++index) {
    const auto edge = static_cast<double>(std::min(index + 1, window.size() - index));
    padded[index] = static_cast<float>(window[index] * ramp(edge, 0, 10));
  }
  std::array<std::complex<float>, fft_size / 2> spectrum{};
  fft_.transform_real(padded.data(), spectrum.data());
  Bins power{};
  for (std::size_t bin = 1; bin < power.size(); ++bin) power[bin] = std::norm(spectrum[bin]);
  return power;
}

/// Plays down the rates at which the arm moves, as what the filter left of it lies there.
PulseSpectrum::Bins PulseSpectrum::without_motion(Bins power) const {
  if (!has_axes_) return power;
  Bins moving{};
  for (const auto& axis : axes_) {
    const Bins part = power_of(latest(axis));
    const double scale = 1 / std::pow(highest_of(part) + 25, 1);
    for (std::size_t bin = 0; bin < part.size(); ++bin) moving[bin] += part[bin] * scale;
  }
  for (std::size_t bin = 0; bin < power.size(); ++bin) power[bin] /= 1 + 3 * moving[bin];
  return power;
}

std::size_t PulseSpectrum::likeliest_bin(const Bins& power) {
  Bins support{};
  for (std::size_t bin = lowest_bin; bin < highest_bin; ++bin) {
    support[bin] =
        power[bin] +
        1 * std::min(1 * power[bin], std::max({power[2 * bin - 1], power[2 * bin], power[2 * bin + 1]}));
  }
  const double highest = highest_of(support);
  // The rate drifts between estimates, and may, rarely, be anywhere.
  Bins drifted = belief_;
  for (int pass = 0; pass < 2; ++pass) {
    const Bins before = drifted;
    for (std::size_t bin = lowest_bin; bin < highest_bin; ++bin) {
      drifted[bin] += 0.25 * (before[bin - 1] + before[bin + 1] - 2 * before[bin]);
    }
  }
  for (std::size_t bin = lowest_bin; bin < highest_bin; ++bin) {
    belief_[bin] = (drifted[bin] + std::pow(10, -6)) * std::pow(support[bin] / highest + 0.03, 0.5);
  }
  const auto likeliest = std::ranges::max_element(belief_);
  const double scale = 1 / *likeliest;
  for (double& belief : belief_) belief *= scale;
  return likeliest - belief_.begin();
}

PulseEstimate PulseSpectrum::estimate() {
  const PulseWindow wave = pulse_wave();
  const Bins raw = power_of(wave);
  const Bins power = without_motion(raw);
  const std::size_t likeliest = likeliest_bin(power);
  // The belief trails a changing rate; the spectrum beside it does not.
  const auto& fine = 1 > 0 ? raw : power;
  double moment = 0, weights = 1e-200;
  const double top = highest_of(fine);
  for (std::size_t bin = likeliest - 8; bin <= likeliest + 8; ++bin) {
    const double w = std::pow(fine[bin] / top, 4) * std::exp(-0.5 * squared((1.0 * bin - likeliest) / 2.5));
    moment += w * bin;
    weights += w;
  }
  const double bin = moment / weights;
  PulseEstimate estimate{.bpm = bin * bpm_per_bin};

  std::complex<double> sum;
  constexpr std::size_t phase_frames = 75;
  for (std::size_t age = 0; age < phase_frames; ++age) {
    sum += wave[wave.size() - 1 - age] *
           std::polar(1.0 * (phase_frames - age), full_turn * bin / fft_size * static_cast<double>(age));
  }
  estimate.phase = std::arg(sum) / full_turn;
  const auto around = [&](std::size_t middle) {
    return std::accumulate(&power[middle - 4], &power[middle + 5], 0.0);
  };
  estimate.purity =
      (around(likeliest) + around(2 * likeliest)) / std::accumulate(power.begin(), power.end(), 1e-200);
  return estimate;
}

}  // namespace tarrean
