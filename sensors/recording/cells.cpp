#include "sensors/recording/cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace tarrean {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view typographic_minus = "\u2212";
constexpr int seconds_a_day = 24 * 3600;

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_any_of(std::string_view& text, std::string_view bytes) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(bytes));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<int> take_integer(std::string_view& text) {
  const std::string_view taken = take_any_of(text, digits);
  if (taken.empty() || taken.size() > 4) return std::nullopt;
  return int(*parse_number(taken));
}

/// Whether `separator` could be setting off thousands.
bool groups_thousands(std::string_view cell, std::string_view separator) {
  if (!skip(cell, "-")) skip(cell, typographic_minus);
  const std::string_view first = take_any_of(cell, digits);
  if (first.empty() || first.size() > 3 || first[0] == '0' || !cell.starts_with(separator)) return false;
  while (skip(cell, separator)) {
    if (take_any_of(cell, digits).size() != 3) return false;
  }
  return cell.empty() || cell[0] == '.' || cell[0] == ',';
}

/// The cell as C writes numbers, or an empty string if that is ambiguous.
std::string plain_spelling(std::string_view cell, DecimalMark mark) {
  std::string plain(cell);
  if (mark == DecimalMark::comma && groups_thousands(cell, ".")) {
    std::erase(plain, '.');
  } else if (mark != DecimalMark::comma && groups_thousands(cell, ",")) {
    if (mark == DecimalMark::unknown && decimal_mark_of(cell) == DecimalMark::unknown) return {};
    std::erase(plain, ',');
  }
  if (plain.starts_with(typographic_minus)) plain.replace(0, typographic_minus.size(), "-");
  // No-break spaces, wide and narrow, and the Swiss apostrophe, straight and curly.
  for (const std::string_view separator : {"\u00a0", "\u202f", "'", "\u2019"}) {
    if (groups_thousands(cell, separator))
      std::erase_if(plain, [&](char byte) { return separator.find(byte) != std::string_view::npos; });
  }
  std::ranges::replace(plain, ',', '.');
  return plain;
}

std::optional<long> days_since_1970(std::string_view date) {
  std::array<int, 3> parts{};
  for (int& part : parts) {
    part = take_integer(date).value_or(0);
    take_any_of(date, "-/.");
  }
  if (!date.empty() || parts[0] < 1000 || parts[1] > 12 || parts[2] > 31) return std::nullopt;
  const auto day = std::chrono::year(parts[0]) / parts[1] / parts[2];
  if (!day.ok()) return std::nullopt;
  return std::chrono::sys_days(day).time_since_epoch().count();
}

/// Seconds ahead of UTC that "", "Z", "+02:00" or "UTC-0530" stand for.
std::optional<int> zone_offset(std::string_view zone) {
  if (!skip(zone, "z") && !skip(zone, "utc")) skip(zone, "gmt");
  if (zone.empty()) return 0;
  const int sign = skip(zone, "+") ? 1 : skip(zone, "-") ? -1 : 0;
  const bool joined = zone.size() == 4 && zone.find(':') == std::string_view::npos;
  const auto first = take_integer(zone);
  const auto minutes = skip(zone, ":") ? take_integer(zone) : 0;
  if (sign == 0 || !first || !minutes || !zone.empty()) return std::nullopt;
  return sign * 60 * (joined ? *first / 100 * 60 + *first % 100 : *first * 60 + *minutes);
}

/// "8:16:50.1 PM", or "16:50.1" for minutes and seconds. A bare "16:50" could be either, and is refused.
std::optional<double> second_of_day(std::string_view time) {
  auto hours = take_integer(time);
  if (!hours || !skip(time, ":")) return std::nullopt;
  std::string_view last = take_any_of(time, "0123456789.,");
  std::optional<int> minutes;
  if (skip(time, ":")) {
    minutes = take_integer(last);
    last = last.empty() ? take_any_of(time, "0123456789.,") : "";
  } else if (last.find_first_of(".,") != std::string_view::npos) {
    minutes = std::exchange(hours, 0);
  }
  const bool comma = last.find(',') != std::string_view::npos;
  const auto seconds = cell_number(last, comma ? DecimalMark::comma : DecimalMark::point);
  const std::string suffix = lower_case(trimmed(time));
  const bool twelve_hours = suffix == "am" || suffix == "pm";
  const auto offset = twelve_hours ? 0 : zone_offset(suffix);
  if (!minutes || !seconds || !offset) return std::nullopt;
  if (twelve_hours) hours = *hours % 12 + (suffix == "pm" ? 12 : 0);
  return *hours * 3600 + *minutes * 60 + *seconds - *offset;
}

}  // namespace

DecimalMark decimal_mark_of(std::string_view cell) {
  const auto last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return DecimalMark::unknown;
  const bool comma = cell[last] == ',';
  const bool repeated = cell.find(cell[last]) != last;
  if (groups_thousands(cell, comma ? "," : ".")) {
    if (!repeated) return DecimalMark::unknown;
    return comma ? DecimalMark::point : DecimalMark::comma;
  }
  const DecimalMark mark = comma ? DecimalMark::comma : DecimalMark::point;
  return !repeated && cell_number(cell, mark) ? mark : DecimalMark::unknown;
}

std::optional<double> cell_number(std::string_view cell, DecimalMark mark) {
  if (double number = 0; mark != DecimalMark::comma && !cell.empty()) {
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
    if (error == std::errc{} && end == cell.end()) return number;
  }
  return parse_number(plain_spelling(cell, mark));
}

std::optional<long double> long_cell_number(std::string_view cell, DecimalMark mark) {
  const auto number = cell_number(cell, mark);
  if (!number || std::abs(*number) < 1e6) return number;
  const std::string plain = plain_spelling(cell, mark);
  long double exact = *number;
  std::from_chars(plain.data(), plain.data() + plain.size(), exact);
  return exact;
}

bool means_no_reading(std::string_view cell) {
  constexpr std::array<std::string_view, 13> spellings{
      "", "-", "--", "!", "na", "n/a", "null", "none", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"};
  return std::ranges::find(spellings, lower_case(cell)) != spellings.end();
}

std::optional<long double> ClockReader::read(std::string_view cell) {
  const auto colon = cell.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::size_t start = cell.substr(0, colon).find_last_not_of(digits) + 1;
  std::string_view date = trimmed(cell.substr(0, start));
  if (date.ends_with('T')) date.remove_suffix(1);
  const auto second = second_of_day(cell.substr(start));
  const auto day = second ? day_of(date, *second) : std::nullopt;
  if (!day) return std::nullopt;
  return static_cast<long double>(*day) * seconds_a_day + *second;
}

std::optional<long> ClockReader::day_of(std::string_view date, double second_of_day) {
  if (const auto day = days_since_1970(date)) return day;
  if (!date.empty() && std::ranges::count_if(date, [](char c) { return c >= '0' && c <= '9'; }) < 3) {
    return std::nullopt;
  }
  const bool past_midnight = last_second_ && *last_second_ - second_of_day > seconds_a_day / 2.0;
  if (last_second_ && date != last_date_ && !past_midnight) return std::nullopt;
  last_second_ = second_of_day;
  last_date_ = date;
  return midnights_ += past_midnight;
}

}  // namespace tarrean
