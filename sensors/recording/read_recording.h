#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

inline constexpr std::size_t most_recording_bytes = std::size_t{1} << 30;
inline constexpr std::size_t most_recording_samples = 30'000'000;  // over 8 hours at 1000 Hz

/// What a file may leave unsaid.
struct RecordingOptions {
  std::optional<double> rate;        // samples a second; replaces the file's own times
  std::vector<std::string> columns;  // names, or numbers from 1; empty: those that suit the kind
};

/// A file's samples in order of time; there is at least one. Throws UserError, naming file, line and cure.
std::vector<Sample> read_recording(const std::filesystem::path& path, Kind kind,
                                   const RecordingOptions& options = {});

/// The same for a file's bytes.
std::vector<Sample> parse_recording(std::string_view text, Kind kind, const RecordingOptions& options = {});

}  // namespace tarrean
