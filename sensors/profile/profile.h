#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/profile/channel.h"

namespace tarrean {

/// What one app or sketch sends. docs/senders.md describes the format.
struct Profile {
  std::string name;
  std::string description;
  int port = 0;  // an OSC sender has a port, and a serial one a bit rate
  int baud = 0;
  std::optional<Duration> timeout;
  std::vector<std::string> no_reading;  // remarks that mean so
  std::string prompt;                   // text after which the board waits for a key
  std::vector<Channel> channels;        // never empty; the first is the default
};

inline constexpr int lowest_baud = 50;
inline constexpr int highest_baud = 12'000'000;

/// Throws UserError, naming `file`, line and cure.
Profile parse_profile(std::string_view text, const std::string& file);

/// Those of configs/profiles, which are built into the program.
std::span<const Profile> shipped_profiles();

/// A shipped profile by name, or a file's by its path from `folder`. Throws UserError.
Profile find_profile(std::string_view name, const std::filesystem::path& folder, std::string_view origin);

}  // namespace tarrean
