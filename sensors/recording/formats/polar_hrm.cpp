// Polar's HRM: [Params] says which columns the rows of [HRData] have, and how far apart they are.

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/user_error.h"
#include "sensors/recording/formats/activity.h"
#include "sensors/recording/table/cells.h"
#include "sensors/recording/table/csv_rows.h"
#include "sensors/recording/table/sample_times.h"

namespace tarrean {
namespace {

constexpr double beat_by_beat = 238, laps_only = 204;  // as an Interval

struct HrmParameters {
  double interval = 0;  // seconds
  bool speed = false, cadence = false, altitude = false, power = false, miles = false;

  void read(std::string_view line) {
    const auto is = [&](std::size_t place, char digit) {
      return place < line.size() && line[place] == digit;
    };
    if (skip_prefix(line, "Interval=")) {
      interval = parse_number(line).value_or(0);
    } else if (skip_prefix(line, "SMode=")) {
      *this = {interval, is(0, '1'), is(1, '1'), is(2, '1'), is(3, '1'), is(7, '1')};
    } else if (skip_prefix(line, "Mode=")) {  // up to version 1.05
      *this = {interval, is(1, '1'), is(1, '1') && is(0, '0'), is(0, '1'), false, is(2, '1')};
    }
  }
};

}  // namespace

TrackFile read_polar_hrm(std::string_view text) {
  HrmParameters has;
  RecordedActivity activity;
  std::string_view section;
  double time = 0;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = trimmed(take_line(text));
    if (line.starts_with('[')) section = line;
    if (section == "[Params]") has.read(line);
    if (section != "[HRData]" || line == section || line.empty()) continue;
    if (!(has.interval > 0) || has.interval == laps_only) throw UserError("it holds lap times only");

    const auto next = [&] {
      const auto value = parse_number(take_any_of(line, "-.0123456789"));
      take_any_of(line, " \t");
      if (!value) throw UserError("line {} lacks a number that its SMode promises: export it again", number);
      return *value;
    };
    check_sample_count(activity.rr.values.size() + activity.heart_rate.values.size() + 1);
    if (has.interval == beat_by_beat) {
      const double interval = next();
      activity.rr.add(time += interval / 1000, interval);
      continue;
    }
    activity.heart_rate.add(time, next());
    if (has.speed)
      activity.speed.add(time, next() / 36 * (has.miles ? 1.609344 : 1));  // from 0.1 km/h or mph
    if (has.cadence) activity.cadence.add(time, next());
    if (has.altitude) next();
    if (has.power) activity.power.add(time, next());
    time += has.interval;
  }
  return tracks_of(std::move(activity), "Polar HRM");
}

}  // namespace tarrean
