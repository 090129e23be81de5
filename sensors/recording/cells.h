#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tarrean {

enum class DecimalMark { unknown, point, comma };

/// What a cell proves about its file's decimal mark. "1,024" and "1.024" prove nothing.
DecimalMark decimal_mark_of(std::string_view cell);

/// A number as a spreadsheet writes it. Nothing for other text, or for "1,024" when the mark is unknown.
std::optional<double> cell_number(std::string_view cell, DecimalMark mark);

/// The same, with every digit of a count of nanoseconds since 1970.
std::optional<long double> long_cell_number(std::string_view cell, DecimalMark mark);

/// "NA", "#DIV/0!" and other ways to say that there was no reading.
bool means_no_reading(std::string_view cell);

/// Reads a column of clock times, such as "08:16:50.140" or "2024-01-17T08:16:50+02:00", across midnight.
class ClockReader {
 public:
  /// Seconds since some midnight. Nothing for other text, and for a jump between dates that do not begin
  /// with the year, as 01/02 may be in January or in February.
  std::optional<long double> read(std::string_view cell);

 private:
  std::optional<long> day_of(std::string_view date, double second_of_day);

  std::optional<double> last_second_;
  std::string last_date_;
  long midnights_ = 0;
};

}  // namespace tarrean
