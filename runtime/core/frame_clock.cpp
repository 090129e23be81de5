#include "runtime/core/frame_clock.h"

#include <algorithm>

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr Duration clock_window = 250ms;
constexpr Duration clock_warm_up = 1s;  // in which the first callbacks' lateness is forgotten at once
constexpr Duration closing_time = 2500ms;
constexpr double fastest_closing = 60e-6;  // moves a note by less than 0.1 ms against those a second away
constexpr double most_skew = 500e-6;       // several times a cheap crystal's
/// One window moves the crystal's estimate by at most their product, so a small overrun hardly does.
constexpr double most_surprise = 200e-6, learning_rate = 1.0 / 16;

}  // namespace

void FrameClock::adjust_skew() noexcept {
  if (last_gap_) {
    const double seen = skew_ + to_seconds(earliest_ - *last_gap_) / to_seconds(window_);
    crystal_ += learning_rate * std::clamp(seen - crystal_, -most_surprise, most_surprise);
    crystal_ = std::clamp(crystal_, -most_skew, most_skew);
  }
  last_gap_ = earliest_;
  skew_ = crystal_ +
          std::clamp(to_seconds(earliest_) / to_seconds(closing_time), -fastest_closing, fastest_closing);
}

FrameClock::Span FrameClock::next(const Block& block) noexcept {
  const auto length_of = [&](std::int64_t frames) {
    return from_seconds(double(frames) / block.rate * (1 + skew_));
  };
  const Duration period = length_of(block.frames), jump = std::max<Duration>(2ms, period / 2);
  Instant time = expected_ ? *expected_ + length_of(block.skipped) : block.called_at;
  if (block.called_at - time < (age_ < clock_warm_up ? 0s : -jump)) time = block.called_at;
  earliest_ = std::min(earliest_, block.called_at - time);
  age_ += period;
  window_ += period;
  if (window_ >= std::max(clock_window, 4 * period)) {
    if (earliest_ > jump) {
      time += earliest_;
      last_gap_.reset();
    } else {
      adjust_skew();
    }
    earliest_ = Duration::max();
    window_ = {};
  }
  expected_ = time + period;
  return {time - period, time};
}

}  // namespace tarrean
