#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace tarrean {

/// The visits that began on one day. A stay that was cut into several pages is one visit here.
struct VisitDay {
  std::int64_t visits = 0;
  double seconds = 0;  // of them all
  double longest = 0;

  double mean() const { return visits > 0 ? seconds / double(visits) : 0; }
};

/// By the local date, as "2027-01-31".
using VisitDays = std::map<std::string, VisitDay>;

/// 27 years. Past that the oldest are forgotten.
inline constexpr std::size_t most_visit_days = 10'000;

/// No file is no days. Throws UserError for one that is damaged or of a newer format.
VisitDays read_visit_days(const std::filesystem::path& file);
void write_visit_days(const std::filesystem::path& file, const VisitDays& days);

std::string visit_days_csv(const VisitDays& days);

}  // namespace tarrean
