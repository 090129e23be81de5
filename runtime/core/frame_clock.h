#pragma once

#include <optional>

#include "base/time.h"

namespace tarrean {

/// Finds the time that each block of an audio device stands for. A callback can come late but never early, so
/// the earliest of each quarter of a second shows where the device's clock stands. Small differences are
/// closed gently, which follows the crystal and passes on none of the callbacks' jitter; an overrun is a
/// jump.
class FrameClock {
 public:
  struct Block {
    Instant called_at{};
    int frames = 0;
    int rate = 48'000;         // frames a second
    std::int64_t skipped = 0;  // frames that went by without a callback, just before these
  };

  /// A block stands for the period before its callback, so whatever is handed over by its time is on its
  /// frame.
  struct Span {
    Instant begin{}, end{};
  };

  Span next(const Block& block) noexcept;

 private:
  void adjust_skew() noexcept;

  std::optional<Instant> expected_;      // when the next callback would come, if it were not late
  Duration earliest_ = Duration::max();  // lateness, in this window
  std::optional<Duration> last_gap_;     // the same in the last window, unless it jumped
  Duration window_{}, age_{};            // so far
  double crystal_ = 0;                   // by how much a frame is longer than its rate says
  double skew_ = 0;                      // that, and what closes the gap
};

}  // namespace tarrean
