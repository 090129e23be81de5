#include "runtime/outputs/visits/visit_days.h"

#include "runtime/outputs/visits/stored_table.h"

namespace tarrean {

VisitDays read_visit_days(const std::filesystem::path& file) {
  VisitDays days;
  if (!exists(file)) return days;
  const std::optional<Entry> root = read_stored_table(file);
  if (!root) throw UserError("{}: it is from a newer Tarrean", file.string());
  for (const Entry& day : root->need("days", "{}").members()) {
    if (day.key().find_first_not_of("0123456789-") != std::string::npos) throw day.error("this is no date");
    days[day.key()] = {day.need("visits", "3").whole_number({0, 1e15}),
                       day.need("seconds", "120").number({0, 1e15}),
                       day.need("longest", "60").number({0, 1e15})};
  }
  return days;
}

void write_visit_days(const std::filesystem::path& file, const VisitDays& days) {
  std::string text = "\n[days]\n";
  // Whole seconds, as our TOML reader limits the dots in a file.
  for (const auto& [date, day] : days) {
    text += fmt::format("{} = {{visits = {}, seconds = {:.0f}, longest = {:.0f}}}\n", date, day.visits,
                        day.seconds, day.longest);
  }
  write_stored_table(file, text);
}

std::string visit_days_csv(const VisitDays& days) {
  std::string text = "date,visits,total_seconds,mean_seconds,longest_seconds\n";
  // Whole numbers, which a spreadsheet reads alike in every language.
  for (const auto& [date, day] : days)
    text +=
        fmt::format("{},{},{:.0f},{:.0f},{:.0f}\n", date, day.visits, day.seconds, day.mean(), day.longest);
  return text;
}

}  // namespace tarrean
