#include "sensors/recording/emotibit_log.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/user_error.h"
#include "sensors/recording/choose_columns.h"
#include "sensors/recording/csv_rows.h"
#include "sensors/recording/sample_times.h"

namespace tarrean {
namespace {

constexpr std::size_t tag_cell = 3, first_value_cell = 6;
constexpr double longest_period_ms = 200;

struct Point {
  double milliseconds;
  double value;
  int line;
};

std::vector<std::string> usual_tags(Kind kind) {
  if (kind == Kind::heart_rate) return {"HR"};
  if (kind == Kind::rr) return {"BI"};
  if (kind == Kind::ppg) return {"PG", "AX", "AY", "AZ"};
  if (kind == Kind::accel) return {"AX", "AY", "AZ"};
  if (kind == Kind::eda) return {"EA"};
  throw UserError(
      "an EmotiBit has no channel for {}: name a tag with --columns (in a configuration, columns)",
      kind_names[std::size_t(kind)]);
}

/// A packet's time is that of its last value. The others are spread back to the packet before.
std::vector<Point> read_channel(std::string_view text, std::string_view tag) {
  const std::string wanted = lower_case(tag);
  std::vector<Point> points;
  for (CsvRows rows(text, ','); rows.next();) {
    const auto& cells = rows.cells();
    if (cells.size() <= first_value_cell || lower_case(cells[tag_cell]) != wanted) continue;
    const auto end = parse_number(cells[0]);
    if (!end || !(std::abs(*end) < 1e13)) {
      throw UserError("line {}: the packet has no time: remove the line", rows.line());
    }
    const double count = double(cells.size() - first_value_cell);
    const double since = points.empty() ? 0 : *end - points.back().milliseconds;
    const double period = std::clamp(since / count, 0.0, longest_period_ms);
    for (std::size_t i = first_value_cell; i < cells.size(); ++i) {
      points.push_back({*end - period * double(cells.size() - 1 - i),
                        parse_number(cells[i]).value_or(Sample::no_reading), rows.line()});
    }
    check_sample_count(points.size());
  }
  if (points.empty()) throw UserError("this EmotiBit log has no packets tagged {}", tag);
  return points;
}

}  // namespace

bool is_emotibit_log(const TableHead& head) {
  const auto is_packet = [](const Row& row) {
    const auto& cells = row.cells;
    return cells.size() >= first_value_cell && cells[tag_cell].size() == 2 &&
           !parse_number(cells[tag_cell]) && parse_number(cells[2]) && cells[tag_cell + 1] == "1";
  };
  return !head.has_header && 2 * std::ranges::count_if(head.rows, is_packet) > std::ssize(head.rows);
}

std::vector<Sample> read_emotibit_log(std::string_view text, Kind kind, std::span<const std::string> tags) {
  const auto chosen = tags.empty() ? usual_tags(kind) : std::vector(tags.begin(), tags.end());
  check_channel_count(kind, chosen.size());
  std::vector<Sample> samples;
  Stamps stamps{.unit = 1e-3, .clock = true};
  for (const Point& point : read_channel(text, chosen[0])) {
    samples.push_back({.values = {point.value}, .channels = int(chosen.size())});
    stamps.times.push_back(point.milliseconds);
    stamps.lines.push_back(point.line);
  }
  // The first channel sets the pace; each other gives its newest value.
  for (std::size_t channel = 1; channel < chosen.size(); ++channel) {
    const std::vector<Point> points = read_channel(text, chosen[channel]);
    std::size_t newest = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      while (newest + 1 < points.size() && points[newest + 1].milliseconds <= stamps.times[i]) ++newest;
      samples[i].values[channel] = points[newest].value;
    }
  }
  time_by_stamps(samples, std::move(stamps), kind);
  return samples;
}

}  // namespace tarrean
