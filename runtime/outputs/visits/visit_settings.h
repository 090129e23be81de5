#pragma once

#include "base/toml_entry.h"
#include "runtime/core/settings.h"

namespace tarrean {

/// The keys of [visits] that say what is stored and shown.
struct VisitSettings {
  std::filesystem::path folder;
  Duration keep = std::chrono::hours(24);
  Duration show = std::chrono::seconds(30);  // a link on the kiosk, after the last sign of life
  std::uint64_t most_bytes = 1'000'000'000;
  std::string title;  // of the kiosk and of each page

  // No key sets these.
  std::size_t most_pages = 20'000;
  /// No page begins on a disk with less left, so that the system and the counts still have room.
  std::uint64_t spare_bytes = 100'000'000;
};

/// The rules that cut the music go into `performance`. Throws UserError.
VisitSettings read_visits(const Entry& table, PerformanceSettings& performance);

/// For `check`.
std::string describe(const VisitSettings& visits, const VisitRules& rules);

}  // namespace tarrean
