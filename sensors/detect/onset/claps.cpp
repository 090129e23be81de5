#include "sensors/detect/onset/claps.h"

namespace tarrean {
namespace {

constexpr double hop_seconds = 0.002;
// In hops.
constexpr int attack_hops = 2;                          // from the rise until the strength is taken
constexpr int hops_between = 30;                        // the first echoes of a clap are part of it
constexpr std::size_t before_from = 6, before_to = 24;  // what a rise is measured from
// Ratios of power.
constexpr double least_rise = 4, above_noise = 10, below_loudest = 1e-3, least_power = 1e-9;
/// Until there is noise to compare with, only so loud a start is a clap.
constexpr double loud_start = 2e-3;
constexpr double loudest_fading = 0.9995;  // each hop: about 1 dB a second

}  // namespace

Claps::Claps(double rate)
    : hop_length_(int(std::lround(rate * hop_seconds))),
      hops_since_clap_(hops_between),
      bands_{{{Butterworth::high_pass(100, rate)},
              {Butterworth::high_pass(std::min(2000.0, rate / 4), rate)}}} {}

bool Claps::Band::jumps() const {
  const double power = powers.ago(0);
  if (powers.size() <= 2 * before_from) return power > loud_start;
  for (std::size_t age = before_from; age <= before_to; ++age) {
    if (power < least_rise * powers.ago(age)) return false;
  }
  return power > least_power && power > above_noise * powers.quantile(0.25);
}

std::optional<double> Claps::add(double sound) {
  // The offset keeps the filters clear of subnormal numbers in digital silence.
  const double heard = (std::isfinite(sound) ? sound : 0) + (in_hop_ % 2 ? 1e-12 : 0);
  for (Band& band : bands_) band.squares += squared(band.filter(heard));
  if (++in_hop_ < hop_length_) return std::nullopt;
  in_hop_ = 0;
  return end_hop();
}

std::optional<double> Claps::end_hop() {
  for (Band& band : bands_) {
    band.hops.push(band.squares / hop_length_);
    band.powers.push(band.hops.sum_of_latest(4) / 4);
    band.squares = 0;
  }
  const double power = bands_[0].powers.ago(0);
  loudest_ = std::max(power, loudest_ * loudest_fading);
  if (hops_since_clap_ < hops_between) {
    return ++hops_since_clap_ == attack_hops ? std::optional(std::sqrt(power / loudest_)) : std::nullopt;
  }
  if (power > below_loudest * loudest_ && std::ranges::any_of(bands_, &Band::jumps)) hops_since_clap_ = 0;
  return std::nullopt;
}

}  // namespace tarrean
