#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensors/recording/table_head.h"
#include "sensors/signal.h"

namespace tarrean {

/// Places in a row, from 0.
struct Columns {
  std::optional<std::size_t> time;
  /// In the order of Sample::values. Empty for an `rr` file that lists only the times of beats.
  std::vector<std::size_t> channels;
};

/// The columns that were `asked` for, or else those that suit `kind`. Throws UserError rather than guess.
Columns choose_columns(const TableHead& head, Kind kind, std::span<const std::string> asked);

/// Whether a sample of `kind` can have `count` channels.
bool takes_channels(Kind kind, std::size_t count);

/// Throws UserError unless it can.
void check_channel_count(Kind kind, std::size_t count);

}  // namespace tarrean
