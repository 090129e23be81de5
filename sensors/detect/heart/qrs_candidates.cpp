#include "sensors/detect/heart/qrs_candidates.h"

#include <cmath>

#include "sensors/detect/dsp/filters.h"

namespace tarrean {
namespace {

// In frames. With the filters' own delay they come to under 150 ms.
const std::size_t burst_half = 10;
const std::size_t look_ahead = 37 - burst_half - 0;
const std::size_t look_back = 24;
const std::size_t reach = 3;
constexpr double mains_delay = 4.5;

template <class Values>
double sum_of_latest(const Values& values, std::size_t count) {
  double sum = 0;
  for (std::size_t age = 0; age < count; ++age) sum += values.ago(age);
  return sum;
}

}  // namespace

std::optional<QrsCandidate> QrsCandidates::add(double time, double value) {
  values_.push(value);
  without_50_.push(sum_of_latest(values_, 6));
  smooth_.push(sum_of_latest(without_50_, 5));
  if (++frames_ < 12 + 2 * reach) return std::nullopt;
  slopes_.push(smooth_.ago(reach) - (smooth_.ago(0) + smooth_.ago(2 * reach)) / 2);
  double energy = 0;
  for (std::size_t age = 0; age <= 2 * burst_half; ++age)
    energy += squared(slopes_.ago(age)) * (burst_half + 1 - std::abs(1.0 * age - burst_half));
  energy_.push(energy);
  if (frames_ % 10 == 0) background_.push(energy);

  const std::size_t la = look_ahead - reach;
  const double peak = energy_.ago(la);
  if (peak <= energy_.ago(la - 1)) return std::nullopt;
  for (std::size_t age = la + look_back; age-- > 0;) {
    if (energy_.ago(age) > peak) return std::nullopt;
  }
  QrsCandidate candidate{.time = time - (mains_delay + static_cast<double>(burst_half + look_ahead)) / rate,
                         .size = 0.5 * std::log(peak),
                         .floor = 0.5 * std::log(background_.quantile(0.4) + 1e-6 * peak)};
  for (std::size_t index = 0; index < candidate.slopes.size(); ++index) {
    candidate.slopes[index] = slopes_.ago(la + burst_half + 32 - index);
  }
  return candidate;
}

}  // namespace tarrean
