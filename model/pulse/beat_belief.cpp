#include "model/pulse/beat_belief.h"

#include <numeric>

namespace tarrean {
namespace {

/// Calls `pass(share)` to move that share to each neighbour, as often as `variance` (in bins²) needs.
void in_small_passes(float variance, auto pass) {
  const float passes = std::ceil(variance / 0.6F);
  for (int i = 0; i < int(passes); ++i) pass(variance / passes / 2);
}

}  // namespace

void BeatBelief::blur_periods(float variance) {
  in_small_passes(variance, [&](float share) {
    Row before = belief_[0];
    for (int period = 0; period < periods.bins; ++period) {
      const Row here = belief_[period], after = belief_[std::min(period + 1, periods.bins - 1)];
      for (int i = 0; i < phases; ++i) belief_[period][i] += share * (before[i] + after[i] - 2 * here[i]);
      before = here;
    }
  });
}

void BeatBelief::move_on(double seconds) {
  const double drift_in_bins =
      habits_.period_drift * (periods.bins - 1) / std::log(periods.most / periods.least);
  blur_periods(float(drift_in_bins * drift_in_bins * seconds));
  for (int period = 0; period < periods.bins; ++period) {
    Row& row = belief_[period];
    // Each phase takes from the ring at `from` bins ahead of it, with a weight for each of three neighbours.
    const auto gather = [&](int from, std::array<float, 3> weights) {
      std::array<float, 2 * phases + 2> ring;
      std::copy_n(row.begin(), 2,
                  std::copy(row.begin(), row.end(), std::copy(row.begin(), row.end(), ring.begin())));
      const float* const first = &ring[from];
      for (int i = 0; i < phases; ++i)
        row[i] = weights[0] * first[i] + weights[1] * first[i + 1] + weights[2] * first[i + 2];
    };
    const double beats = seconds / periods.value_at(period), back = (std::ceil(beats) - beats) * phases;
    const auto share = float(back - std::floor(back));
    gather(int(back) % phases, {1 - share, share, 0});
    in_small_passes(float(std::pow(habits_.phase_drift * phases, 2) * seconds), [&](float moved) {
      gather(phases - 1, {moved, 1 - 2 * moved, moved});
    });
  }
}

void BeatBelief::hear(double interval, const BeatOdds& odds) {
  move_on(interval);
  const auto anywhere = float(habits_.fresh_start * std::max(interval, 0.01) / (phases * periods.bins));
  Row of_phase;
  for (int i = 0; i < phases; ++i) {
    of_phase[i] = float(std::pow(1e-4 + read_place(odds.phase, double(i) * BeatOdds::phase_bins / phases),
                                 habits_.trust_in_phase));
  }
  float total = 0;
  for (int period = 0; period < periods.bins; ++period) {
    const double place = period * (BeatOdds::period_scale.bins - 1.0) / (periods.bins - 1);
    const auto of_period = float(
        std::pow(1e-4 + read_place(odds.period, place), habits_.trust_in_period * std::min(interval, 1.0)));
    Row& row = belief_[period];
    for (int i = 0; i < phases; ++i) row[i] = (row[i] + anywhere) * of_phase[i] * of_period;
    total += std::reduce(row.begin(), row.end());
  }
  for (Row& row : belief_) {
    for (float& share : row) share /= total;
  }
}

BeatBelief::Beat BeatBelief::likeliest() const {
  constexpr int period_reach = 5, phase_reach = 5;  // bins
  const auto peak_of = [](const Row& row) { return std::ranges::max(row); };
  const auto peak_period = int(std::ranges::max_element(belief_, {}, peak_of) - belief_.begin());
  const auto peak_phase = int(std::ranges::max_element(belief_[peak_period]) - belief_[peak_period].begin());
  double mass = 1e-30, period_sum = 0, phase_sum = 0;
  for (int period = std::max(0, peak_period - period_reach);
       period <= std::min(periods.bins - 1, peak_period + period_reach); ++period) {
    for (int phase = peak_phase - phase_reach; phase <= peak_phase + phase_reach; ++phase) {
      const double share = belief_[period][(phase + phases) % phases];
      mass += share;
      period_sum += share * period;
      phase_sum += share * phase;
    }
  }
  return {periods.value_at(period_sum / mass), phase_sum / mass / phases, mass};
}

}  // namespace tarrean
