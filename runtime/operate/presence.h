#pragma once

#include <optional>

#include "runtime/operate/operating_settings.h"
#include "runtime/performance/conductor.h"

namespace tarrean {

/// Decides whether anyone is in the room, from sensors that see phantoms and latch. It starts out empty.
class Presence {
 public:
  /// An event counts as a sign of life for this long.
  static constexpr Duration event_lasts = std::chrono::seconds(2);

  /// Call either several times a second. `watch` returns whether `occupied` has changed, and `attend` then
  /// goes to the scene.
  bool watch(const PresenceSettings& settings, const Status& status);
  void attend(const PresenceSettings& settings, const Status& status, Conductor& conductor) {
    if (watch(settings, status)) conductor.choose_scene(scene(settings));
  }

  bool occupied() const { return occupied_; }

  const std::string& scene(const PresenceSettings& settings) const {
    return occupied_ ? settings.occupied : settings.empty;
  }

  /// The inputs whose value has stood still for too long to be believed.
  std::vector<std::string> frozen() const;

 private:
  struct Witness {
    std::string input;
    std::optional<double> value;  // while it is a sign of life
    Instant seeing_since{};
    Instant same_since{};
    bool frozen = false;
  };

  std::vector<Witness> witnesses_;
  std::optional<Instant> last_seen_;
  bool occupied_ = false;
};

}  // namespace tarrean
