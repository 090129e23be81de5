#include "runtime/operate/presence.h"

#include <algorithm>
#include <utility>

namespace tarrean {
namespace {

/// A number that stands for the sign of life, and changes when that does. Empty if there is none.
std::optional<double> sign_of_life(const Status::Input& input, Signal signal, double above, Instant now) {
  if (signal == Signal::quality) return input.quality > above ? std::optional(input.quality) : std::nullopt;
  const auto reading = std::ranges::find(input.latest, signal, &Reading::signal);
  if (input.health != Status::Health::good || reading == input.latest.end()) return std::nullopt;
  if (!is_event(signal)) return reading->value > above ? std::optional(reading->value) : std::nullopt;
  if (now - reading->known_at > Presence::event_lasts) return std::nullopt;
  return to_seconds(reading->known_at);
}

}  // namespace

bool Presence::watch(const PresenceSettings& settings, const Status& status) {
  const Instant now = status.now;
  witnesses_.resize(settings.from.size());
  for (std::size_t index = 0; index < witnesses_.size(); ++index) {
    Witness& witness = witnesses_[index];
    const Status::Input& input = status.inputs[settings.from[index].input];
    if (witness.input != input.name) witness = {input.name};
    const auto value = sign_of_life(input, settings.from[index].signal, settings.above, now);
    if (!witness.value) witness.seeing_since = now;
    if (std::exchange(witness.value, value) != value) witness.same_since = now;
    witness.frozen = value && now - witness.same_since > settings.frozen_after;
    // A phantom neither wakes the room nor keeps it awake.
    if (value && !witness.frozen && now - witness.seeing_since >= settings.wake_after) last_seen_ = now;
  }
  const bool occupied = last_seen_ && now - *last_seen_ <= settings.empty_after;
  return std::exchange(occupied_, occupied) != occupied;
}

void Presence::stage(const PresenceSettings& settings, Conductor& conductor, Instant now) const {
  conductor.choose_scene(occupied_ ? settings.occupied : settings.empty);
  const bool held_on =
      conductor.status(now, {}).controls[int(Control::playing)].overridden == ControlValue(1.0);
  if (held_on && !occupied_) conductor.release({Control::playing});
}

std::vector<std::string> Presence::frozen() const {
  std::vector<std::string> names;
  for (const Witness& witness : witnesses_) {
    if (witness.frozen) names.push_back(witness.input);
  }
  return names;
}

}  // namespace tarrean
