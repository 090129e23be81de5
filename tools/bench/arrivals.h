#pragma once

#include <string>
#include <vector>

#include "base/time.h"

// What a JACK client gets from `program`, a player in a process of its own. Each needs a JackServer.
// docs/timing.md gives the methods. All figures are in milliseconds.

namespace tarrean {

struct Arrivals {
  std::vector<double> midi_errors;
  std::vector<double> sound_errors;  // of the drum hits
  double left_out = 0;               // notes
};
/// The sequencer and the composer are held still for `stall` each second.
Arrivals measure_arrivals(const std::string& program, Duration length, Duration stall);

/// From sending each tap until the frame of the note that answers it.
std::vector<double> measure_accent_arrivals(const std::string& program, Duration length);

}  // namespace tarrean
