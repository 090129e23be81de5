#pragma once

#include <optional>

#include "mapping/auto_range.h"
#include "mapping/map_settings.h"
#include "mapping/strike.h"

namespace tarrean {

/// One map at work: it scales, bends and smooths its signal, and says how much the result should count.
/// A level becomes a goal that the value approaches, and an event sets the value, which then decays. The
/// weight fades out when the input is lost and in when it returns, so that the control never jumps.
class SignalMap {
 public:
  static constexpr Duration glide_to_rest = std::chrono::seconds(5);
  static constexpr Duration rejoin = std::chrono::seconds(3);

  explicit SignalMap(const MapSettings& settings);

  /// Call before `hear` and before reading any result. `lost`: the input has been gone past its hold.
  void advance(Instant now, bool lost);

  /// A reading of this map's signal that is to be believed. A map to `accent` answers it.
  std::optional<Strike> hear(const Reading& reading);

  /// For when the inputs have been numbered anew.
  void move_to(std::size_t input) { settings_.input = input; }

  const MapSettings& settings() const { return settings_; }
  /// The latest reading, until the input is lost.
  std::optional<double> heard() const { return heard_; }
  /// The part of the signal that the map spans now.
  Range in() const { return in_; }
  /// In the control's unit.
  double value() const { return value_; }
  const std::string& name() const { return settings_.names[choice_]; }
  /// 1 while the signal is there or held, 0 before it comes and at rest, and between on the way.
  double weight() const { return weight_; }

  /// Of a map to `beat`.
  BeatFollower& follower() { return follower_; }

 private:
  double scaled(double reading);
  double size_of(const Reading& event);
  void choose_name();

  MapSettings settings_;
  Range in_;
  Range out_;
  AutoRange auto_range_;
  BeatFollower follower_;
  Instant now_{};
  std::optional<double> heard_;
  std::optional<Reading> foretold_;    // an event that is still to come
  std::optional<Instant> stopped_at_;  // of a cadence that is the tempo
  bool ever_heard_ = false;
  double goal_ = 0;
  double value_ = 0;
  double weight_ = 0;
  std::size_t choice_ = 0;
};

}  // namespace tarrean
