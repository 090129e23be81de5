#include "mapping/input_watch.h"

#include <algorithm>

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr Duration least_hold = 10s;
constexpr int missed_reports = 3;
constexpr Duration first_gap = 30s;  // until a sender has spoken twice, it may be a watch

}  // namespace

std::optional<double> latest_among(std::span<const Reading> readings, Signal signal) {
  std::optional<double> value;
  for (const Reading& reading : readings) {
    if (reading.signal == signal) value = reading.value;
  }
  return value;
}

bool shows_trust(std::span<const Reading> readings) {
  return latest_among(readings, Signal::quality) >= InputWatch::least_quality;
}

void InputWatch::hear(Instant now, std::span<const Reading> readings) {
  if (const auto value = latest_among(readings, Signal::value)) {
    if (silent(now)) value_ = {};
    value_.hear(now, *value);
  }
  is_level_ |= std::ranges::any_of(readings, [](const Reading& reading) {
    return reading.signal != Signal::quality && !is_event(reading.signal);
  });
  gap_.hear(now);
  quality_ = latest_among(readings, Signal::quality).value_or(quality_);
  last_sample_ = now;
  if (trusted()) last_good_ = now;
}

void InputWatch::stand_in(std::optional<Instant> last_good, bool present) {
  present_ = present;
  last_good_ = last_good;
  quality_ = present;
}

Duration InputWatch::hold() const {
  if (settings_.hold) return *settings_.hold;
  // The gaps between a knob's turns are no pace.
  if (value_.is_knob() || settings_.silence >= UsualGap::longest) return least_hold;
  return std::max(least_hold, missed_reports * gap_.get().value_or(is_level_ ? first_gap : 0s));
}

bool InputWatch::silent(Instant now) const {
  if (present_) return !*present_;
  if (!last_sample_) return true;
  const Duration silence = now - *last_sample_;
  if (silence <= least_hold && !settings_.hold) return false;
  // A sender whose last word was "no reading" is not resting.
  if (!trusted()) return silence > hold();
  if (!settings_.hold && value_.is_knob() && silence <= settings_.longest_rest) return false;
  return silence > std::max(hold(), settings_.silence);
}

bool InputWatch::lost(Instant now) const {
  return trusted() || present_ ? silent(now) : !last_good_ || now - *last_good_ > hold();
}

}  // namespace tarrean
