#pragma once

#include <fmt/format.h>

#include <string>

#include "base/user_error.h"
#include "sensors/recording/read_recording.h"

namespace tarrean {

/// What a file reads as, such as "0:512 0.008:513", or the message that refuses it.
inline std::string listing(std::string_view text, Kind kind, const RecordingOptions& options = {}) {
  try {
    std::vector<std::string> entries;
    for (const Sample& sample : parse_recording(text, kind, options)) {
      entries.push_back(fmt::format("{:g}:{:g}", to_seconds(sample.time),
                                    fmt::join(std::span(sample.values).first(sample.channels), ",")));
    }
    return fmt::format("{}", fmt::join(entries, " "));
  } catch (const UserError& error) {
    return error.what();
  }
}

}  // namespace tarrean
