#include "sensors/recording/csv_rows.h"

#include <csv.h>

#include <algorithm>

#include "base/user_error.h"

namespace tarrean {

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

CsvRows::CsvRows(std::string_view text, char separator)
    : rest_(text), separator_(separator), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator);
  bytes_.reserve(most_row_bytes);
}

CsvRows::~CsvRows() { csv_free(parser_.get()); }

bool CsvRows::next() {
  cells_.clear();
  while (cells_.empty() && !rest_.empty()) {
    parse_row();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

// libcsv counts no lines, so it is fed one at a time.
void CsvRows::parse_row() {
  bytes_.clear();
  line_ = lines_read_ + 1;
  row_ended_ = false;
  for (std::size_t length = 0; !row_ended_; ++lines_read_) {
    const bool at_end = rest_.empty();
    const std::string_view line = take_line(rest_);
    length += line.size() + 1;
    const bool too_long = length > most_row_bytes;
    if (at_end || (too_long && lines_read_ >= line_)) {
      throw UserError("line {}: a quotation mark is never closed: close or remove it", line_);
    }
    if (too_long) {
      throw UserError("line {} is longer than the limit of {} bytes: put each sample on a line of its own",
                      line_, most_row_bytes);
    }
    parse(line);
    parse("\n");
  }
}

void CsvRows::parse(std::string_view bytes) {
  const auto add_cell = [](void* data, std::size_t size, void* self) {
    auto& rows = *static_cast<CsvRows*>(self);
    if (size == 0 && rows.separator_ == ' ') return;
    std::string_view cell(static_cast<const char*>(data), size);
    // libcsv trims only what is not quoted.
    while (cell.starts_with(' ')) cell.remove_prefix(1);
    while (cell.ends_with(' ')) cell.remove_suffix(1);
    const char* start = rows.bytes_.data() + rows.bytes_.size();
    rows.bytes_.insert(rows.bytes_.end(), cell.begin(), cell.end());
    rows.cells_.emplace_back(start, cell.size());
  };
  const auto end_row = [](int, void* self) { static_cast<CsvRows*>(self)->row_ended_ = true; };
  if (csv_parse(parser_.get(), bytes.data(), bytes.size(), add_cell, end_row, this) != bytes.size()) {
    throw std::runtime_error(csv_strerror(csv_error(parser_.get())));
  }
}

}  // namespace tarrean
