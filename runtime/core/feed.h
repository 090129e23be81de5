#pragma once

#include <memory>
#include <optional>

#include "runtime/core/settings.h"

namespace tarrean {

/// Samples that are known beforehand, and so come alike under either clock.
class Feed {
 public:
  virtual ~Feed() = default;

  /// The next sample, if it is due by `now`.
  virtual std::optional<Sample> next(Instant now) = 0;

  /// When the last sample comes. Empty if the feed has no end.
  virtual std::optional<Instant> end() const { return std::nullopt; }
};

/// Of an input that has a `recording`. Throws UserError.
std::unique_ptr<Feed> replay(const InputSettings& input);

/// A sensor on a person who rests, walks, runs and walks again, every two minutes. All such sensors are on
/// the same person. One who `rests` does only that.
std::unique_ptr<Feed> simulate_sensor(Kind kind, bool rests = false);

/// For a group of machines: eight members who keep to that routine, each at a level of their own, but for
/// one whose machine stands idle.
std::unique_ptr<Feed> simulate_class(Kind kind);

}  // namespace tarrean
