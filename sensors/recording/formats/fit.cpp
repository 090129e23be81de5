// FIT is a run of messages, each laid out as an earlier definition says. The numbers of messages and fields
// are those of the profile in Garmin's FIT SDK.

#include <array>

#include "base/user_error.h"
#include "sensors/recording/formats/activity.h"

namespace tarrean {
namespace {

namespace fit {
enum Message { sport = 12, session = 18, record = 20, monitoring = 55, hrv = 78 };
constexpr int timestamp = 253;
/// Smaller times count from when the device was switched on.
constexpr std::uint32_t earliest_date = 0x10000000;
}  // namespace fit

struct FitDefinition {
  struct Field {
    std::size_t offset = 0, size = 0;
  };

  int message = -1;
  bool big_endian = false;
  std::size_t size = 0;
  std::array<Field, 256> fields{};  // by number
};

std::uint32_t unsigned_of(std::string_view bytes, bool big_endian = false) {
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number = number << 8 | std::uint8_t(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return number;
}

/// CRC-16/ARC. It is 0 over bytes that end in their own checksum.
std::uint16_t fit_checksum(std::string_view bytes) {
  std::uint16_t sum = 0;
  for (const char byte : bytes) {
    sum ^= std::uint8_t(byte);
    for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (sum & 1 ? 0xA001 : 0);
  }
  return sum;
}

class FitReader {
 public:
  /// False if the last message is cut short.
  bool read_messages(std::string_view bytes) {
    definitions_.assign(16, {});
    while (!bytes.empty()) {
      const std::uint8_t header = bytes[0];
      bytes.remove_prefix(1);
      const bool has_time = header & 0x80;
      FitDefinition& definition = definitions_[has_time ? header >> 5 & 3 : header & 15];
      if (!has_time && (header & 0x40)) {
        if (!define(bytes, header & 0x20, definition)) return false;
        continue;
      }
      if (definition.message < 0 || bytes.size() < definition.size) return false;
      if (has_time) time_ += (header - time_) & 31;
      definition_ = &definition;
      data_ = bytes.substr(0, definition.size);
      read_message();
      bytes.remove_prefix(definition.size);
    }
    return true;
  }

  RecordedActivity activity() && { return std::move(activity_); }

 private:
  static bool define(std::string_view& bytes, bool has_developer_fields, FitDefinition& definition) {
    if (bytes.size() < 5) return false;
    definition = {int(unsigned_of(bytes.substr(2, 2), bytes[1])), bytes[1] != 0};
    bytes.remove_prefix(4);
    for (const bool is_standard : {true, false}) {
      if (!is_standard && !has_developer_fields) break;
      if (bytes.empty() || bytes.size() < 1 + 3 * std::size_t{std::uint8_t(bytes[0])}) return false;
      const std::size_t count = std::uint8_t(bytes[0]);
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t size = std::uint8_t(bytes[2 + 3 * i]);
        if (is_standard) definition.fields[std::uint8_t(bytes[1 + 3 * i])] = {definition.size, size};
        definition.size += size;
      }
      bytes.remove_prefix(1 + 3 * count);
    }
    return true;
  }

  /// Item `index` of a field of unsigned numbers, each `width` bytes wide. All ones mean no value.
  std::optional<std::uint32_t> field(int number, std::size_t width, std::size_t index = 0) const {
    const auto [offset, size] = definition_->fields[number];
    if (size < width * (index + 1)) return std::nullopt;
    const std::uint32_t value =
        unsigned_of(data_.substr(offset + width * index, width), definition_->big_endian);
    return value == 0xFFFFFFFF >> (32 - 8 * width) ? std::nullopt : std::optional(value);
  }

  void read_message() {
    time_ = field(fit::timestamp, 4).value_or(time_);
    switch (definition_->message) {
      case fit::record:
        return read_record();
      case fit::monitoring:  // a watch's log of the day
        if (const auto low_bits = field(26, 2)) time_ += (*low_bits - time_) & 0xFFFF;
        return add(activity_.heart_rate, field(27, 1));
      case fit::hrv:
        return read_intervals();
      case fit::sport:
        return add_leg(time_, field(0, 1));
      case fit::session:
        return add_leg(field(2, 4).value_or(0), field(5, 1));
      default:
        return;
    }
  }

  void read_record() {
    // Records from before the clock was set would put decades between the two parts.
    if (time_ >= fit::earliest_date && !dated_) activity_ = {.legs = std::move(activity_.legs)};
    dated_ |= time_ >= fit::earliest_date;
    if (dated_ && time_ < fit::earliest_date) return;
    add(activity_.heart_rate, field(3, 1));
    if (const auto whole = field(4, 1))
      activity_.cadence.add(time_, *whole + field(53, 1).value_or(0) / 128.0);
    add(activity_.power, field(7, 2));
    add(activity_.speed, field(73, 4) ? field(73, 4) : field(6, 2), 0.001);
    add(activity_.distance, field(5, 4), 0.01);
  }

  /// Intervals have no times. They are laid end to end, and catch up with the records after a pause.
  void read_intervals() {
    constexpr double most_lag = 5;  // seconds
    for (std::size_t i = 0; time_ > 0 && field(0, 2, i); ++i) {
      if (time_ - last_beat_ > most_lag) last_beat_ = time_;
      activity_.rr.add(last_beat_ += *field(0, 2, i) / 1000.0, *field(0, 2, i));
    }
  }

  void add(Track& track, std::optional<std::uint32_t> value, double scale = 1) const {
    if (value) track.add(time_, *value * scale);
  }

  void add_leg(double start, std::optional<std::uint32_t> sport) {
    enum : std::uint32_t { generic = 0, running = 1, walking = 11, hiking = 17 };
    if (const std::uint32_t kind = sport.value_or(generic); kind != generic)
      activity_.legs.push_back({start, kind == running || kind == walking || kind == hiking});
  }

  std::vector<FitDefinition> definitions_;
  const FitDefinition* definition_ = nullptr;
  std::string_view data_;
  std::uint32_t time_ = 0;
  bool dated_ = false;
  double last_beat_ = 0;
  RecordedActivity activity_;
};

}  // namespace

TrackFile read_fit(std::string_view bytes) {
  FitReader reader;
  bool whole = true;
  // Files may be chained, one after the other.
  while (whole && bytes.size() >= 12 && bytes.substr(8, 4) == ".FIT") {
    const std::size_t header = std::uint8_t(bytes[0]), size = unsigned_of(bytes.substr(4, 4));
    if (header < 12 || header > bytes.size()) throw UserError("its FIT header is damaged: export it again");
    // A watch whose battery died has written neither size nor checksum.
    whole = size > 0 && header + size + 2 <= bytes.size();
    const bool has_checksum = whole && unsigned_of(bytes.substr(header + size, 2)) != 0;
    const bool is_intact = !has_checksum || fit_checksum(bytes.substr(0, header + size + 2)) == 0 ||
                           fit_checksum(bytes.substr(header, size + 2)) == 0;
    const bool is_read =
        is_intact && reader.read_messages(bytes.substr(header, size > 0 ? size : bytes.size()));
    if (whole && !is_read) throw UserError("it is a damaged FIT file: export it again");
    if (whole) bytes.remove_prefix(header + size + 2);
  }
  TrackFile file = tracks_of(std::move(reader).activity(), "FIT");
  if (!whole) file.note = "the file is cut short";
  return file;
}

}  // namespace tarrean
