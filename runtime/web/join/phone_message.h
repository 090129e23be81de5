#pragma once

#include <string>
#include <vector>

#include "runtime/web/join/phone_sensor.h"

// The JSON between the join page and the daemon. ../join_page/line.js gives its shapes.

namespace tarrean {

struct PhoneSample {
  Kind kind;
  Sample sample;
};

/// All its times are on the phone's own clock.
struct PhoneMessage {
  static constexpr std::size_t longest = 4096;  // bytes

  Instant sent{};
  std::vector<PhoneSample> samples;
};

/// Empty unless all of it is well formed, and within what a phone can measure.
std::optional<PhoneMessage> parse_phone_message(std::string_view text);

/// All that a phone is ever told.
struct PhoneNews {
  std::string name;
  std::vector<PhoneSensor> sensors;  // that the room takes
  bool heard = false;                // its own readings are believed
  std::optional<double> level;       // and give this heart rate or cadence
};

std::string news_json(const PhoneNews& news);

}  // namespace tarrean
