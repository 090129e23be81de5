#include "sensors/detect/wave/sample_guard.h"

#include <algorithm>

namespace tarrean {
namespace {

constexpr double largest_value = 1e15;  // beyond any unit, and still safe to cube
constexpr double learning_time = 2;     // seconds before the signal's range is known
constexpr double spike_ranges = 3;      // a jump of this many times that range is a spike…
constexpr int longest_spike = 3;        // …unless more samples than this move about out there

}  // namespace

bool SampleGuard::admits(const Sample& sample, double now) {
  bool is_number = true, is_zero = true, is_same = true;
  for (int channel = 0; channel < sample.channels; ++channel) {
    const double value = sample.values[channel];
    is_number &= std::abs(value) < largest_value;
    is_zero &= value == 0;
    is_same &= value == previous_[channel];
  }
  previous_ = sample.values;
  if (!is_same) changed_at_ = now;
  if (is_zero && rules_.zero_is_missing) return false;

  bool sound = is_number && now - changed_at_ <= rules_.frozen_after;
  if (sound && is_spike(sample, now)) {
    if (!is_same) ++spikes_in_a_row_;
    sound = spikes_in_a_row_ > longest_spike;
  }
  sound_share_ += std::min(1.0, 3 * (now - previous_at_)) * ((sound ? 1 : 0) - sound_share_);
  previous_at_ = now;
  if (sound) remember(sample, now);
  return sound;
}

bool SampleGuard::is_spike(const Sample& sample, double now) const {
  const double ranges = now - started_at_ < learning_time ? 10 * spike_ranges : spike_ranges;
  double level = 0;
  for (const double value : admitted_) level = std::max(level, std::abs(value));
  for (int channel = 0; channel < sample.channels; ++channel) {
    const double range = std::max(span_[channel].high, earlier_span_[channel].high) -
                         std::min(span_[channel].low, earlier_span_[channel].low);
    const double jump = std::abs(sample.values[channel] - admitted_[channel]);
    if (range > 0 && jump > ranges * range + rules_.free_jump * level) return true;
  }
  return false;
}

void SampleGuard::remember(const Sample& sample, double now) {
  if (now - admitted_at_ > rules_.longest_gap) {
    started_at_ = now;
    span_ = earlier_span_ = {};
    admitted_ = admitted_before_ = sample.values;
  }
  if (block_.due(now)) {
    earlier_span_ = span_;
    span_ = {};
  }
  for (int channel = 0; channel < sample.channels; ++channel) {
    // The median of three, so that a spike which got in does not widen the range for the next.
    const auto [low, high] = std::minmax(admitted_[channel], admitted_before_[channel]);
    const double value = std::clamp(sample.values[channel], low, high);
    span_[channel] = {std::min(span_[channel].low, value), std::max(span_[channel].high, value)};
  }
  admitted_before_ = admitted_;
  admitted_ = sample.values;
  admitted_at_ = now;
  spikes_in_a_row_ = 0;
}

}  // namespace tarrean
