#pragma once

#include <filesystem>

namespace tarrean {

/// Writes a run at one reading a second: strap.csv has its heart rate, and run.fit, run.tcx and run.gpx its
/// cadence too.
void write_made_run(const std::filesystem::path& folder, int seconds);

/// Writes one ECG at 250 Hz as ecg.csv, as ecg.edf, and in WFDB as ecg.hea.
void write_made_ecg(const std::filesystem::path& folder, int seconds);

}  // namespace tarrean
