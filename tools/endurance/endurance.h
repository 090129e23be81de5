#pragma once

#include <malloc.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/time.h"

// What the endurance benches measure. docs/installing.md gives each method.

namespace tarrean {

/// Takes how much of the work is done, from 0 to 1.
using Progress = std::function<void(double part)>;

inline std::int64_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return std::int64_t(heap.uordblks + heap.hblkhd);
}

struct Endurance {
  Duration length{};
  std::uint64_t notes = 0;
  std::uint64_t stuck_notes = 0;
  Duration longest_note{};
  Duration drift{};
  Duration latest_note{};
  std::int64_t heap_growth = 0;  // bytes, from the end of the first seventh, or the first day of playing
  int faults = 0;
  std::vector<std::string> failures;  // a line for each fault that was not survived
};

/// The whole core on a simulated clock, with a fault after every `fault_gap` on
/// average. It is open in those `hours` of each day, and ends early once `stop` is set.
Endurance simulate_playing(Duration length, Duration fault_gap, std::uint64_t seed, const Progress& progress,
                           const std::string& hours = "00:00-24:00", const std::atomic<bool>& stop = false);

/// The timeline and the sequencer alone, at tempos that wander and rest, with notes drawn at random.
Endurance simulate_sequencing(Duration length, std::uint64_t seed, const Progress& progress);

struct FaultTrial {
  std::map<std::string, std::vector<double>> recoveries;  // for each kind of fault, in seconds
  std::vector<std::string> failures;
  std::uint64_t notes = 0;
  std::uint64_t stuck_notes = 0;
  std::uint64_t most_log_lines = 0;  // of one process
};

/// Runs `program`, a tarrean, among a board, a broker and a JACK server of its own, and does harm to them
/// all. Each round has every kind of fault once.
FaultTrial inject_faults(const std::string& program, int count, std::uint64_t seed, const Progress& progress);
int kinds_of_fault();

/// In milliseconds.
struct ReloadTimes {
  bool real_time = false;  // the priority was granted
  std::vector<double> asked_to_heard;
  std::vector<double> saved_to_heard;
  std::vector<double> changeover;  // for which the sensors wait
  std::vector<double> note_lateness;
  std::uint64_t dropped_notes = 0;
};
ReloadTimes measure_reloads(int count);

}  // namespace tarrean
