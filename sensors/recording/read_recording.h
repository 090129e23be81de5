#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// What a file may leave unsaid.
struct RecordingOptions {
  std::optional<double> rate;        // samples a second, for a file without times
  std::vector<std::string> columns;  // names, or numbers from 1; empty: those that suit the kind
};

/// A file's samples in order of time. Throws UserError, naming file, line and cure.
std::vector<Sample> read_recording(const std::filesystem::path& path, Kind kind,
                                   const RecordingOptions& options = {});

}  // namespace tarrean
