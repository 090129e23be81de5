#pragma once

#include <optional>

#include "sensors/recording/formats/tracks.h"

namespace tarrean {

/// What a sports watch or a bike computer recorded. Times are in seconds from any one moment.
struct RecordedActivity {
  /// From this time on, until the next.
  struct Leg {
    double start = 0;
    bool on_foot = false;
  };

  Track heart_rate;       // bpm
  Track rr;               // ms
  Track cadence;          // as stored, which for a runner is the steps of one foot
  Track power;            // W
  Track speed;            // m/s
  Track distance;         // m
  std::vector<Leg> legs;  // empty where the file names no sport
};

/// Starts all tracks at one 0, doubles a runner's cadence, and works out a missing speed from the distance.
TrackFile tracks_of(RecordedActivity activity, std::string format);

// Each of these throws UserError.

/// Garmin's FIT, which most makers write.
TrackFile read_fit(std::string_view bytes);
/// TCX or GPX.
TrackFile read_activity_xml(std::string_view text);
TrackFile read_polar_hrm(std::string_view text);

}  // namespace tarrean
