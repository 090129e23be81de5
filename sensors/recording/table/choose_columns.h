#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensors/recording/table/table_head.h"
#include "sensors/signal.h"

namespace tarrean {

/// Places in a row, from 0.
struct Columns {
  std::optional<std::size_t> time;
  /// In the order of Sample::values. Empty for an `rr` file that lists only the times of beats.
  std::vector<std::size_t> channels;
};

/// The columns that were `asked` for, or else those that suit `kind`. Throws UserError rather than guess.
/// Columns are ranked by how well their names suit the kind, and two that share the best rank are an error.
/// Where no name suits, the columns that hold numbers, and are neither time nor row number, are taken.
Columns choose_columns(const TableHead& head, Kind kind, std::span<const std::string> asked);

/// The same by names alone, for a head without rows. Empty if no name suits.
std::vector<std::size_t> choose_by_name(const TableHead& head, Kind kind, std::span<const std::string> asked);

/// `2 "ECG", 3 "Resp"`, for messages. With no `places`, all columns.
std::string listed_columns(const TableHead& head, std::span<const std::size_t> places = {});

}  // namespace tarrean
