#pragma once

#include <optional>
#include <vector>

#include "base/time.h"

namespace tarrean {

/// The keys of [visits] that say where a visit ends.
struct VisitRules {
  Duration gap = std::chrono::minutes(2);  // without a sign of life
  Duration longest = std::chrono::minutes(10);
};

/// From a first sign of life to the last before a gap. A longer stay than `longest` is cut into several.
struct Visit {
  std::uint64_t number = 0;  // from 1
  Instant began{};
  Instant seen{};          // the latest sign of life, where it ends
  bool continues = false;  // the stay of the one before
  bool over = false;

  Duration length() const { return seen - began; }
  bool operator==(const Visit&) const = default;
};

/// Cuts a performance into visits, by what Presence sees.
class VisitCutter {
 public:
  /// So many are remembered, for a host that looks less often than `watch` is called.
  static constexpr std::size_t most_recent = 16;

  /// Call several times a second. `sees_life`: at this moment.
  void watch(const VisitRules& rules, bool sees_life, Instant now);

  /// Ends the one in progress at its latest sign of life.
  void end();

  /// The oldest first. All but the last are over.
  const std::vector<Visit>& recent() const { return recent_; }

 private:
  std::vector<Visit> recent_;
  bool was_cut_ = false;  // the last one ended for its length alone
};

}  // namespace tarrean
