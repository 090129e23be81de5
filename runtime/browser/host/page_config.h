#pragma once

#include "runtime/core/settings.h"
#include "runtime/outputs/routing.h"
#include "sensors/profile/channel_reader.h"

namespace tarrean {

/// A configuration as a page plays it. Any of the daemon's will do: its inputs keep their names and kinds,
/// and the page's sensors feed them.
struct PageConfig {
  PerformanceSettings settings;
  Routing midi;                         // of the first output that has `midi`
  std::vector<std::string> left_aside;  // tables and keys that mean nothing here, such as "input.strap.osc"
};

/// Which simulated person plays the inputs that ask for one, or if none does, all of them.
enum class StandIn : std::uint8_t { nobody, exercising, resting };

/// Throws UserError.
PageConfig read_page_config(std::string_view text, const std::string& file, StandIn stand_in);

/// What an input of that kind takes from a heart-rate strap. Empty if nothing.
std::optional<ChannelChoice> strap_channels(Kind kind);

}  // namespace tarrean
