#pragma once

#include <span>

#include "runtime/config/config.h"
#include "runtime/web/snapshot.h"

// The JSON between the daemon and the page. page/messages.d.ts gives its shapes.

namespace tarrean {

/// The body of /api/status.
std::string status_json(const Snapshot& snapshot, const Config& config);

/// The status, and what has happened since the last frame.
std::string frame_json(const Snapshot& snapshot, const Config& config, std::span<const Event> music,
                       const Traces& traces);

std::string greeting_json(std::span<const std::string> styles, std::span<const Event> music);
std::string error_json(std::string_view text);

struct Command {
  enum class Verb : std::uint8_t { set, release, panic };

  Verb verb = Verb::panic;
  ControlSetting setting;
};

/// A style must be among `styles`, so that no browser can have a file opened. Throws UserError.
Command parse_command(std::string_view json, std::span<const std::string> styles);

}  // namespace tarrean
