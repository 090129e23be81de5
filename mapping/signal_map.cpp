#include "mapping/signal_map.h"

#include <algorithm>
#include <cmath>

#include "mapping/approach.h"

namespace tarrean {
namespace {

/// In shares of the range: how far past a border the signal must go before another name is chosen.
constexpr double name_hysteresis = 0.15;
constexpr Duration usual_decay = std::chrono::milliseconds(200);

double bent(Curve curve, double x) {
  if (curve == Curve::ease_in) return x * x;
  if (curve == Curve::ease_out) return x * (2 - x);
  if (curve == Curve::ease_in_out) return x * x * (3 - 2 * x);
  return x;
}

Range output_range(const MapSettings& settings) {
  if (!settings.names.empty()) return {0, double(settings.names.size())};
  return settings.out.value_or(usual_range(settings.target.control));
}

}  // namespace

SignalMap::SignalMap(const MapSettings& settings)
    : settings_(settings),
      in_(settings.in.value_or(usual_range(settings.signal))),
      out_(output_range(settings)),
      auto_range_(settings.signal),
      follower_(settings.beat) {
  if (is_event(settings_.signal) && settings_.smooth == Duration::zero()) settings_.smooth = usual_decay;
}

void SignalMap::advance(Instant now, bool lost) {
  const Duration elapsed = now - now_;
  now_ = now;
  if (lost && heard_) {
    heard_.reset();
    auto_range_.forget();
    follower_ = BeatFollower(settings_.beat);
  }
  const double change = to_seconds(elapsed) / to_seconds(heard_ ? rejoin : -glide_to_rest);
  weight_ = std::clamp(weight_ + change, 0.0, 1.0);
  value_ = approach(value_, goal_, elapsed, settings_.smooth);
  choose_name();
}

void SignalMap::hear(const Reading& reading) {
  if (!std::isfinite(reading.value)) return;
  const Control control = settings_.target.control;
  // A runner who stands still has a cadence of 0, which is no tempo.
  if (control == Control::tempo && settings_.passes_as_is() && reading.value <= 0) return;
  heard_ = reading.value;

  if (control == Control::beat) {
    follower_.hear(reading.time, reading.known_at);
  } else if (is_event(settings_.signal)) {
    const bool has_size = settings_.in || settings_.learns_range;
    value_ = has_size ? scaled(reading.value) : out_.to;
    goal_ = out_.from;
  } else {
    goal_ = scaled(reading.value);
    if (weight_ == 0 || settings_.smooth == Duration::zero()) value_ = goal_;
  }
  // The first reading of all acts at once. Only a return is eased in.
  if (!ever_heard_) weight_ = 1;
  ever_heard_ = true;
  choose_name();
}

double SignalMap::scaled(double reading) {
  if (settings_.passes_as_is()) {
    const Range limits = limits_of(settings_.target.control);
    return std::clamp(reading, limits.from, limits.to);
  }
  if (settings_.learns_range) in_ = auto_range_.learn(reading, now_);
  const double fraction = in_.fraction_of(reading);
  // Written so that NaN, from a range that overflowed, becomes 0.
  return out_.at(bent(settings_.curve, fraction > 0 ? std::min(fraction, 1.0) : 0));
}

void SignalMap::choose_name() {
  if (settings_.names.empty()) return;
  if (std::abs(value_ - (double(choice_) + 0.5)) <= 0.5 + name_hysteresis) return;
  choice_ = std::min(std::size_t(value_), settings_.names.size() - 1);
}

std::optional<double> SignalMap::locked_tempo(double quarters) {
  return heard_ ? follower_.tempo(now_, quarters) : std::nullopt;
}

}  // namespace tarrean
