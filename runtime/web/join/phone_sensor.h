#pragma once

#include <optional>

#include "sensors/signal.h"

namespace tarrean {

/// What a visitor can choose on the join page.
enum class PhoneSensor : std::uint8_t { motion, taps, camera, strap };
inline constexpr std::array<std::string_view, 4> phone_sensor_names{"motion", "taps", "camera", "strap"};

constexpr std::optional<PhoneSensor> phone_sensor_for(Kind kind) {
  if (kind == Kind::accel) return PhoneSensor::motion;
  if (kind == Kind::onset) return PhoneSensor::taps;
  if (kind == Kind::ppg) return PhoneSensor::camera;
  if (kind == Kind::rr || kind == Kind::heart_rate) return PhoneSensor::strap;
  return std::nullopt;
}

}  // namespace tarrean
