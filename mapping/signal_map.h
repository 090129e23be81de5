#pragma once

#include <optional>

#include "mapping/auto_range.h"
#include "mapping/map_settings.h"

namespace tarrean {

/// One map at work: it scales, bends and smooths its signal, and says how much the result should count.
class SignalMap {
 public:
  static constexpr Duration glide_to_rest = std::chrono::seconds(5);
  static constexpr Duration rejoin = std::chrono::seconds(3);

  explicit SignalMap(const MapSettings& settings);

  /// Call before `hear` and before reading any result. `lost`: the input has been gone past its hold.
  void advance(Instant now, bool lost);

  /// A reading of this map's signal that is to be believed.
  void hear(const Reading& reading);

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

  /// For a map to `beat`: the tempo that keeps the music on the events, once they have shown a pulse.
  std::optional<double> locked_tempo(double quarters);

 private:
  double scaled(double reading);
  void choose_name();

  MapSettings settings_;
  Range in_;
  Range out_;
  AutoRange auto_range_;
  BeatFollower follower_;
  Instant now_{};
  std::optional<double> heard_;
  bool ever_heard_ = false;
  double goal_ = 0;
  double value_ = 0;
  double weight_ = 0;
  std::size_t choice_ = 0;
};

}  // namespace tarrean
