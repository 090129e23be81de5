#include "model/pulse/rhythm_memory.h"

#include <numeric>

#include "model/pulse/soft_bins.h"

namespace tarrean {
namespace {

constexpr LogScale interval_scale{0.03, RhythmMemory::longest_interval, 32}, ratio_scale{0.25, 4, 13};
constexpr float unknown_interval = 0.5F;  // seconds

/// 1 for no difference, and a half at `width`.
float closeness(float difference, float width) { return 1 / (1 + difference * difference / (width * width)); }

float* write_bands(const Oscillators::Row& row, float* out) {
  constexpr int width = Oscillators::count / RhythmFeatures::oscillator_bands;
  constexpr float gain = 12.0F / width;  // to about the size of the other inputs
  for (auto band = row.begin(); band != row.end(); band += width) {
    *out++ = std::clamp(gain * std::accumulate(band, band + width, 0.0F), -2.0F, 2.0F);
  }
  return out;
}

float* write_on_scale(const LogScale& scale, double value, float* out) {
  mark_place({out, std::size_t(scale.bins)}, scale.place_of(value));
  return out + scale.bins;
}

}  // namespace

RhythmMemory::Likeness RhythmMemory::by_intervals(int context) const {
  Likeness best;
  for (int lag = 1; lag <= std::min(longest_lag, heard_ - 2); ++lag) {
    float sum = 0, total = 0, weight = 1;
    for (int age = 0; age < context; ++age, weight *= 0.85F) {
      if (lag + age < heard_ - 1)
        sum += weight * closeness(log_intervals_[age] - log_intervals_[lag + age], 0.2F);
      total += weight;
    }
    const float fit = sum / total * (1 - 0.003F * float(lag));
    if (fit > best.fit) best = {lag, fit};
  }
  return best;
}

/// Unlike a comparison of intervals, this survives an extra or a missing onset.
RhythmMemory::Likeness RhythmMemory::by_times() const {
  constexpr int context = 10;
  const int known = std::min(heard_, kept);
  Likeness best;
  for (int lag = 1; lag <= std::min(longest_lag, heard_ - 2); ++lag) {
    if (ages_[lag] < 0.25F) continue;
    float sum = 0;
    for (int age = 1, near = lag; age <= std::min(context, known - 1); ++age) {
      const float wanted = ages_[age] + ages_[lag];
      while (near + 1 < known && ages_[near + 1] - wanted < wanted - ages_[near]) ++near;
      sum += closeness(ages_[near] - wanted, 0.025F + 0.02F * ages_[age]);
    }
    const float fit = sum / context * (1 - 0.003F * float(lag));
    if (fit > best.fit) best = {lag, fit};
  }
  return best;
}

RhythmFeatures RhythmMemory::hear(double interval, double strength) {
  const float last = heard_ == 0 ? unknown_interval : float(std::clamp(interval, 0.01, longest_interval));
  if (heard_ > 0) oscillators_.ring(last_strength_, last);
  // Until there are more, every earlier interval is taken to be like the first.
  if (heard_ < 2) {
    log_intervals_.fill(std::log(last));
    for (int age = 0; age < kept; ++age) ages_[age] = last * float(age);
  }
  for (int age = kept - 1; age > 0; --age) {
    ages_[age] = ages_[age - 1] + last;
    log_intervals_[age] = log_intervals_[age - 1];
  }
  log_intervals_[0] = std::log(last);
  heard_ = std::min(heard_ + 1, 1000);
  usual_strength_ += (strength - usual_strength_) / std::min(heard_, 16);
  const double accent = (strength + 0.01) / (usual_strength_ + 0.01);
  last_strength_ = 0.8 * accent;

  const std::array likenesses{by_intervals(2), by_intervals(8), by_times()};
  const auto what_followed = [&](int which) { return log_intervals_[likenesses[which].lag - 1]; };
  const auto mean_of_latest = [&](int count) { return std::log(ages_[count] / float(count)); };
  constexpr int varying_guesses = 9;  // the first few, which do not follow from the last interval
  RhythmFeatures features{.guesses = {log_intervals_[1], log_intervals_[2], log_intervals_[3],
                                      mean_of_latest(2), mean_of_latest(4), mean_of_latest(8),
                                      what_followed(0), what_followed(1), what_followed(2), std::log(last),
                                      std::log(2 * last), std::log(last / 2), std::log(ages_[2]),
                                      std::log(0.05F), std::log(0.15F), std::log(0.5F)}};

  float* out = write_bands(oscillators_.state().real, features.inputs.data());
  out = write_bands(oscillators_.state().imaginary, out);
  out = write_on_scale(interval_scale, last, out);
  out = write_on_scale(ratio_scale, std::exp(log_intervals_[0] - log_intervals_[1]), out);
  for (int guess = 0; guess < varying_guesses; ++guess) {
    const float change = features.guesses[guess] - log_intervals_[0];
    *out++ = 1.5F * std::tanh(change);
    *out++ = closeness(change, 0.08F);
  }
  for (const Likeness& likeness : likenesses) {
    *out++ = 3 * likeness.fit - 1.5F;
    *out++ = std::clamp(std::log(ages_[likeness.lag]), -2.0F, 2.0F);
  }
  *out++ = std::log(last / 0.3F) / 1.5F;
  *out++ = float(std::clamp(2 * std::log(accent), -1.5, 1.5));
  *out = 2 / float(heard_);
  return features;
}

}  // namespace tarrean
