#include "sensors/recording/read_recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "base/user_error.h"
#include "sensors/recording/app_headers.h"
#include "sensors/recording/choose_columns.h"
#include "sensors/recording/csv_rows.h"
#include "sensors/recording/emotibit_log.h"
#include "sensors/recording/recording_writer.h"
#include "sensors/recording/sample_times.h"

namespace tarrean {
namespace {

std::string_view as_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.starts_with("PK\3\4")) {
    throw UserError("it is a ZIP archive or a workbook: unpack it, or save the sheet as CSV");
  }
  if (bytes.substr(0, 1024).find('\0') != std::string_view::npos) {
    throw UserError("it is binary or UTF-16: save it as CSV in UTF-8");
  }
  if (trimmed(bytes).empty()) throw UserError("it is empty");
  return bytes;
}

/// Whether RecordingWriter wrote it.
bool is_ours(const TableHead& head) {
  return std::ranges::equal(head.names, recording_columns, {}, &ColumnName::text);
}

/// A power cut can leave a recording of ours with half a row, which would read as a wrong number, or with
/// zeros.
std::string_view without_torn_end(std::string_view bytes) {
  if (!bytes.starts_with(fmt::format("{}\n", fmt::join(recording_columns, ",")))) return bytes;
  return bytes.substr(0, bytes.rfind('\n', bytes.find('\0')) + 1);
}

/// Turns the rows of a table into samples.
class TableReader {
 public:
  TableReader(std::string_view text, const TableHead& head, Kind kind, const RecordingOptions& options)
      : rows_(text, head.separator), head_(head), kind_(kind) {
    stamps_.verbatim = is_ours(head) && options.columns.empty();
    columns_ = stamps_.verbatim ? Columns{0, {1, 2, 3, 4, 5}} : choose_columns(head, kind, options.columns);
    if (head.counter_wraps_at != 0 || (options.rate && !columns_.channels.empty())) columns_.time.reset();
    if (columns_.time) {
      stamps_.unit = head.names[*columns_.time].unit();
      stamps_.named_t = head.names[*columns_.time].rank_as_time() == 0;
    } else {
      rate_ = options.rate ? options.rate : head.rate;
      if (!rate_ && kind != Kind::rr) {
        throw UserError(
            "it has neither times nor a sample rate: give the samples a second with --rate (in a "
            "configuration, rate)");
      }
    }
    held_.channels = int(columns_.channels.size());
    std::fill_n(held_.values.begin(), held_.channels, Sample::no_reading);
    const std::size_t lines = std::ranges::count(text, '\n') + 1;
    // Refused before the memory is taken, though some of the lines might hold no sample.
    if (lines > std::size_t(head.rows[0].line)) check_sample_count(lines - head.rows[0].line);
    samples_.reserve(std::min(lines, most_recording_samples));
    if (columns_.time) stamps_.times.reserve(samples_.capacity());
  }

  std::vector<Sample> read() && {
    while (rows_.next()) {
      if (rows_.line() >= head_.rows[0].line && !is_remark(cell(0))) add_row();
    }
    if (!stamps_.verbatim) check_readings();
    if (samples_.empty()) throw UserError("none of its rows has a reading");
    if (columns_.time) {
      time_by_stamps(samples_, std::move(stamps_), kind_);
    } else if (kind_ == Kind::rr) {
      time_by_intervals(samples_);
    } else {
      time_by_rate(samples_, *rate_, places_);
    }
    if (columns_.channels.empty()) kind_ == Kind::rr ? measure_intervals() : strike_evenly();
    return std::move(samples_);
  }

 private:
  std::string_view cell(std::size_t column) const {
    return column < rows_.cells().size() ? rows_.cells()[column] : std::string_view();
  }

  void add_row() {
    if (rows_.cells().size() > head_.names.size()) {
      throw UserError(
          "line {} has {} cells, but the table has {} columns: name every column, and separate them with "
          "semicolons if the numbers have decimal commas",
          rows_.line(), rows_.cells().size(), head_.names.size());
    }
    if (stamps_.verbatim) {
      held_ = {.channels = int(rows_.cells().size()) - 1};
      if (!takes_channels(kind_, held_.channels)) {
        throw UserError("line {} has {} channels, so it is no recording of {}", rows_.line(), held_.channels,
                        kind_names[std::size_t(kind_)]);
      }
    }
    // Where sensors of different rates share a table, each fills only its own rows.
    for (int i = 0; i < held_.channels; ++i) {
      if (!cell(columns_.channels[i]).empty()) held_.values[i] = value(columns_.channels[i]);
    }
    if (held_.channels > 0 && cell(columns_.channels[0]).empty()) {
      if (columns_.time) return;
      held_.values[0] = Sample::no_reading;
    }
    check_sample_count(samples_.size() + 1);
    samples_.push_back(held_);
    if (columns_.time) add_stamp(cell(*columns_.time));
    if (head_.counter_wraps_at != 0) add_place();
  }

  double value(std::size_t column) const {
    const std::string_view text = cell(column);
    if (const auto number = cell_number(text, head_.mark)) return *number * head_.scale;
    if (means_no_reading(text)) return Sample::no_reading;
    const bool ambiguous = cell_number(text, DecimalMark::point).has_value();
    throw UserError("line {}, column {}: \"{:.40}\" {}", rows_.line(), column + 1, text,
                    ambiguous
                        ? "may have a decimal comma or a thousands separator: save it with a point, or none"
                        : "is not a number: write it as in -0.25, or NaN for no reading");
  }

  void add_stamp(std::string_view text) {
    if (stamps_.times.empty() && ClockReader().read(text)) {
      stamps_.clock = true;
      stamps_.unit = 1;
    }
    const auto time = stamps_.clock ? clock_.read(text) : long_cell_number(text, head_.mark);
    if (!time || !std::isfinite(*time)) {
      throw UserError(
          "line {}, column {}: \"{:.40}\" is not a time: write every one as in 12.5, or as in "
          "2024-01-17 08:16:50.140",
          rows_.line(), *columns_.time + 1, text);
    }
    stamps_.times.push_back(*time);
    stamps_.lines.push_back(rows_.line());
  }

  void add_place() {
    const double count = value(0);
    double step = count - std::exchange(last_count_, count);
    if (step < 0) step += head_.counter_wraps_at;
    places_.push_back(places_.empty() ? 0 : places_.back() + (step >= 1 ? step : 1));
  }

  void check_readings() const {
    for (std::size_t i = 0; i < columns_.channels.size(); ++i) {
      if (std::ranges::all_of(samples_, [&](const Sample& sample) { return std::isnan(sample.values[i]); })) {
        throw UserError(
            "column {} has no readings: choose others with --columns (in a configuration, columns)",
            columns_.channels[i] + 1);
      }
    }
  }

  /// From the times of beats alone. The first beat ends no interval.
  void measure_intervals() {
    if (samples_.size() < 2) throw UserError("it has one beat, and so no interval");
    for (std::size_t i = samples_.size() - 1; i > 0; --i) {
      samples_[i] = {samples_[i].time, {to_seconds(samples_[i].time - samples_[i - 1].time)}};
    }
    samples_.erase(samples_.begin());
  }

  /// From the times of taps alone.
  void strike_evenly() {
    for (Sample& sample : samples_) sample = {sample.time, {1}};
  }

  CsvRows rows_;
  const TableHead& head_;
  Kind kind_;
  Columns columns_;
  std::optional<double> rate_;
  ClockReader clock_;
  Stamps stamps_;
  std::vector<long double> places_;
  double last_count_ = 0;
  Sample held_;
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<Sample> parse_recording(std::string_view text, Kind kind, const RecordingOptions& options) {
  text = as_text(without_torn_end(text));
  TableHead head = read_table_head(text);
  if (is_emotibit_log(head)) return read_emotibit_log(text, kind, options.columns);
  read_app_header(text, head);
  return TableReader(text, head, kind, options).read();
}

std::vector<Sample> read_recording(const std::filesystem::path& path, Kind kind,
                                   const RecordingOptions& options) {
  const std::string text = read_file(path, most_recording_bytes);
  try {
    return parse_recording(text, kind, options);
  } catch (const UserError& error) {
    throw UserError("{}: {}", path.string(), error.what());
  }
}

}  // namespace tarrean
