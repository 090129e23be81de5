#pragma once

#include <optional>
#include <span>

#include "mapping/input_report.h"
#include "mapping/visit_cutter.h"

namespace tarrean {

/// The [presence] table.
struct PresenceSettings {
  struct Witness {
    std::size_t input = 0;
    Signal signal = Signal::value;
  };

  std::vector<Witness> from;
  double above = 0.5;
  Duration wake_after = std::chrono::seconds(1);
  Duration empty_after = std::chrono::minutes(2);
  Duration frozen_after = std::chrono::hours(6);
  std::string empty;     // a scene
  std::string occupied;  // a scene; empty: none
  std::optional<VisitRules> visits;
};

/// Decides whether anyone is in the room, from sensors that see phantoms and latch. It starts out empty.
/// A sensor counts once it has seen life for `wake_after`, and no longer once nothing that it says has
/// changed for `frozen_after`. The room is occupied until none has counted for `empty_after`.
class Presence {
 public:
  /// An event counts as a sign of life for this long.
  static constexpr Duration event_lasts = std::chrono::seconds(2);

  /// Call several times a second. True if `occupied` has changed.
  bool watch(const PresenceSettings& settings, std::span<const InputReport> inputs, Instant now);

  bool occupied() const { return occupied_; }

  /// Whether `watch` saw somebody at that very time.
  bool saw_life_at(Instant time) const { return last_seen_ == time; }

  /// The inputs that have said nothing new for too long to be believed.
  std::vector<std::string> frozen() const;

 private:
  struct Witness {
    std::string input;
    bool sees_life = false;
    Instant seeing_since{};
    double state = 0;  // stands for all that its input says
    Instant same_since{};
    bool frozen = false;
  };

  std::vector<Witness> witnesses_;
  std::optional<Instant> last_seen_;
  bool occupied_ = false;
};

}  // namespace tarrean
