#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// A file's times, one for each sample, as they are written.
struct Stamps {
  std::vector<long double> times;
  std::vector<int> lines;
  std::optional<double> unit;  // in seconds, if the file states it
  bool named_t = false;        // and so in seconds, unless they are dates
  bool clock = false;          // times of day
  bool verbatim = false;       // ours: neither checked against the kind's rate, nor moved to start at 0
};

/// Throws UserError when a file has more samples than the limit.
void check_sample_count(std::size_t count);

// Each of these sets the time of every sample, or throws UserError.

/// Works out the unit and the start, and puts the samples in order.
void time_by_stamps(std::vector<Sample>& samples, Stamps stamps, Kind kind);

/// `places` counts sampling periods from the start, for a file that shows where samples were lost.
void time_by_rate(std::vector<Sample>& samples, double rate, std::span<const long double> places = {});

/// Each RR interval arrives as it ends.
void time_by_intervals(std::vector<Sample>& samples);

}  // namespace tarrean
