#include "mapping/beat_follower.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tarrean {
namespace {

/// A new pulse is caught quickly, within this many events of finding it.
constexpr double catching_events = 8;
/// The error of phase is made up evenly over this many of them, so that the tempo strays little.
constexpr double landing_events = 3.75;
constexpr double catching_slew = 300, locked_slew = 32;  // bpm a second, from moment to moment
constexpr double locked_reach = 4;                       // bpm, over any whole second
constexpr double settling_time = 0.5;                    // seconds, for a small error of phase
constexpr double most_correction = 0.25;                 // of the tempo
/// A pulse may stray this far out of the range before it is folded, so that one on the edge does not flip.
constexpr double range_margin = 1.04;
constexpr double least_coast = 2.5;         // periods, so that one missed event never ends the lock
constexpr double free_running_pull = 0.01;  // with this much lead, the phase is let go

}  // namespace

void BeatFollower::hear(Instant time, Instant known_at) {
  if (pulse_.hear(to_seconds(time))) catch_from(to_seconds(known_at));
  if (pulse_.tracking()) pulse_heard_at_ = known_at;
}

void BeatFollower::catch_from(double now) {
  landing_at_ = now + landing_events * pulse_.period();
  catching_until_ = now + catching_events * pulse_.period();
}

std::optional<double> BeatFollower::tempo(Instant now, double quarters) {
  const double time = to_seconds(now);
  const Playing before = playing_.value_or(Playing{time, quarters});
  const double elapsed = time - before.time;
  playing_ = {time, quarters};
  const Duration coast = std::max(settings_.coast, from_seconds(least_coast * pulse_.period()));
  if (pulse_.found() && now - pulse_heard_at_ > coast) pulse_ = {};
  if (!pulse_.found()) return std::nullopt;

  // At first, glide from the tempo that the music is seen to have.
  std::optional<double> present = before.bpm;
  if (!present && elapsed > 0 && quarters > before.quarters)
    present = 60 * (quarters - before.quarters) / elapsed;
  const double wanted = wanted_tempo(time, quarters, present);
  const double from = present.value_or(wanted);
  const double reach = (time < catching_until_ ? catching_slew : locked_slew) * elapsed;
  playing_->bpm = within_a_seconds_reach(time, std::clamp(wanted, from - reach, from + reach));
  return playing_->bpm;
}

void BeatFollower::stand_by(Instant now, double quarters) {
  playing_ = {to_seconds(now), quarters};
  catch_from(to_seconds(now));
}

double BeatFollower::wanted_tempo(double now, double quarters, std::optional<double> present) {
  const double event_rate = 60 / pulse_.period();
  const double pull =
      std::clamp(settings_.target.value_or(event_rate) / event_rate - 1, -settings_.lead, settings_.lead);
  const double fold = events_per_quarter(event_rate);
  if (std::exchange(fold_, fold) != fold) catch_from(now);
  const double bpm = event_rate * (1 + pull) / fold;
  if (room_above(bpm) < 0 || room_below(bpm) < 0)
    return std::clamp(bpm, settings_.slowest, settings_.fastest);
  const double grip = std::max(0.0, 1 - std::abs(pull) / free_running_pull);
  return bpm + grip * phase_correction(now, quarters, bpm, present.value_or(bpm));
}

double BeatFollower::room_above(double bpm) const {
  return std::min(settings_.fastest * range_margin - bpm, most_correction * bpm);
}

double BeatFollower::room_below(double bpm) const {
  return std::min(bpm - settings_.slowest / range_margin, most_correction * bpm);
}

double BeatFollower::within_a_seconds_reach(double now, double bpm) {
  constexpr double span_length = 0.1;
  if (now < catching_until_) last_second_.clear();
  std::erase_if(last_second_, [&](const TempoSpan& span) { return span.from + span_length < now - 1; });
  for (const TempoSpan& span : last_second_) {
    bpm = std::min(std::max(bpm, span.fastest - locked_reach), span.slowest + locked_reach);
  }
  if (last_second_.empty() || now - last_second_.back().from > span_length)
    last_second_.push_back({now, bpm, bpm});
  last_second_.back().slowest = std::min(last_second_.back().slowest, bpm);
  last_second_.back().fastest = std::max(last_second_.back().fastest, bpm);
  return bpm;
}

/// Keeps the present fold while it fits, and otherwise takes the least one that comes nearest to the range.
double BeatFollower::events_per_quarter(double event_rate) const {
  const auto excess = [&](double fold) {
    return std::max(
        {range_margin, settings_.slowest * fold / event_rate, event_rate / fold / settings_.fastest});
  };
  if (event_rate >= settings_.slowest * range_margin && event_rate <= settings_.fastest / range_margin)
    return 1;
  double best = fold_;
  for (const double fold : {1.0, 2.0, 0.5, 4.0, 0.25, 8.0, 0.125}) {
    if (excess(fold) * (excess(fold) > range_margin ? range_margin : 1) < excess(best)) best = fold;
  }
  return best;
}

/// The bpm to add, so that the beat glides onto the pulse and does not overshoot it.
double BeatFollower::phase_correction(double now, double quarters, double bpm, double present) const {
  const double pulse_quarters =
      (now + to_seconds(settings_.latency) - pulse_.beat()) / pulse_.period() / fold_;
  const double cycle = 1 / std::max(1.0, fold_);
  const double behind = std::remainder(pulse_quarters - quarters, cycle);
  const bool catching = now < catching_until_;
  const double time_left = now < landing_at_ ? std::max(landing_at_ - now, settling_time / 2) : settling_time;
  const auto room = [&](double way) { return way > 0 ? room_above(bpm) : room_below(bpm); };
  const auto correction = [&](double way) {
    const double distance = 60 * std::abs(way);  // bpm × seconds
    const double braking = catching ? catching_slew : 2 * locked_reach;
    return std::copysign(std::min({distance / time_left, std::sqrt(braking * distance), room(way)}), way);
  };
  if (!catching || std::abs(behind) < 0.1 * cycle) return correction(behind);

  // The long way round may be the smoother, as music that is too slow need only speed up later. At the edge
  // of the range it may be the quicker. A beat that lands one event late counts as a swing of half the tempo.
  const auto cost = [&](double way) {
    const double swing = std::abs(bpm + correction(way) - present) + std::abs(correction(way));
    const double late = std::max(0.0, 60 * std::abs(way) / room(way) - time_left);
    return swing / bpm + 0.5 * late / pulse_.period();
  };
  const double other_way = behind - std::copysign(cycle, behind);
  return correction(cost(other_way) < cost(behind) ? other_way : behind);
}

}  // namespace tarrean
