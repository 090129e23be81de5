#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mapping/input_watch.h"
#include "mapping/signal_map.h"

namespace tarrean {

struct ControlState {
  Target target;
  ControlValue value;
  ControlValue rest;
  std::optional<ControlValue> overridden;
  bool moved = true;  // false for a controller that nothing has set yet, which is not to be sent

  double number() const { return std::get<double>(value); }
  const std::string& name() const { return std::get<std::string>(value); }
};

/// Turns the inputs' signals into controls. Maps to one control are averaged, a control with no live map
/// takes its resting value, and an override beats both. It is handed all its times, which never go back.
class Mapper {
 public:
  /// `holds`: one for each input. `rests`: a value for every control but `beat` and the controllers.
  Mapper(std::span<const MapSettings> maps, std::span<const Duration> holds,
         std::span<const ControlSetting> rests);

  /// Call for every sample, with what its detector made of it, be that nothing.
  void hear(std::size_t input, Instant now, std::span<const Reading> readings);

  /// Brings the controls up to `now`, when the music stands at `quarters`.
  void update(Instant now, double quarters);

  /// These show from the next `update` on.
  void set_rest(const ControlSetting& setting);
  void override_control(const ControlSetting& setting);
  void release(Target target);

  const ControlState& control(Control control) const { return controls_[int(control)]; }
  /// In the order of Control, and then the controllers.
  std::span<const ControlState> controls() const { return controls_; }
  /// The tempo comes from a beat follower, and is to be played as it is.
  bool locked() const { return locked_; }
  std::span<const SignalMap> maps() const { return maps_; }
  InputWatch& watch(std::size_t input) { return watches_[input]; }
  const InputWatch& watch(std::size_t input) const { return watches_[input]; }

 private:
  ControlState& state_of(Target target);
  void advance(SignalMap& map, Instant now);
  void blend(ControlState& state) const;
  void choose(ControlState& state) const;
  void follow_beat(double quarters);

  std::vector<SignalMap> maps_;
  std::vector<InputWatch> watches_;
  std::vector<ControlState> controls_;
  bool locked_ = false;
};

}  // namespace tarrean
