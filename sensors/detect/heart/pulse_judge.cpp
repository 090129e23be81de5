#include "sensors/detect/heart/pulse_judge.h"

namespace tarrean {
namespace {

constexpr double least_trust = -2, most_trust = 3.7, trust_in_newcomer = 0.5;
constexpr double enough_for_newcomer = 3.3;
constexpr double worst_beat = -3.1;  // the evidence of one that is still told

double evidence_of_shape(double rise, double before) {
  return 3.2 - 2.6 * std::log((1.02 - rise) / 0.12) - 1.35 * std::log((1.07 - before) / 0.2);
}

/// A premature beat's pulse is small, but no heartbeat is much larger than its neighbours.
double doubt_of_size(double ratio) {
  return std::min(9.0, (ratio > 1 ? 2.5 : 0.3) * squared(std::log(ratio)));
}

}  // namespace

PulseJudge::Verdict PulseJudge::judge(const Pulse& pulse, double period) {
  const double gap = pulse.time - last_time_;
  const double off_time = std::min(std::abs(std::log(gap / period)), std::abs(std::log(gap / last_gap_)));
  const double doubt_of_time = 2.2 * ramp(off_time, 0.01, 0.115);
  if (!pulse.is_small) last_gap_ = gap, last_time_ = pulse.time;

  double evidence = -HUGE_VAL;
  if (!heights_.empty()) {
    const double doubt_of_jolt = 3.9 * ramp(pulse.steepest / steepest_.median(), 1.8, 3.6);
    evidence = evidence_of_shape(pulse.rise.to_usual, pulse.before.to_usual) -
               doubt_of_size(pulse.height / heights_.median()) - doubt_of_jolt - doubt_of_time -
               0.4 * std::clamp(gap / period - 2, 0.0, 3.0);
  }
  // After seconds without a beat, one lucky wave no longer brings the same finger back.
  const double least = least_trust - 6 * ramp(pulse.time - last_beat_, 4, 6);
  known_ = std::clamp(known_ + evidence, least, most_trust);
  fresh_ = trusts() ? 0
                    : std::max(0.0, fresh_ + evidence_of_shape(pulse.rise.to_last, pulse.before.to_last) -
                                        1.2 * doubt_of_time - 1.7);

  const bool is_new = fresh_ > enough_for_newcomer;
  if (is_new) {
    known_ = trust_in_newcomer;
    fresh_ = 0;
    heights_.clear();
    steepest_.clear();
  } else if (!trusts() || evidence < worst_beat) {
    return Verdict::noise;
  }
  last_beat_ = pulse.time;
  if (is_new || !pulse.is_small) {
    heights_.push(pulse.height);
    steepest_.push(pulse.steepest);
  }
  return is_new ? Verdict::beat_of_new_finger : Verdict::beat;
}

}  // namespace tarrean
