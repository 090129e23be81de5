#include "runtime/web/join/phone_message.h"

#include <boost/json.hpp>
#include <cmath>

#include "base/range.h"
#include "sensors/profile/arrival_clock.h"
#include "sensors/wire/bluetooth/heart_rate_measurement.h"

namespace tarrean {
namespace {

constexpr Range phone_times{0, 4e12};  // ms; even a date fits

/// What follows the time in a row, for each PhoneSensor.
struct RowShape {
  Range count, values;
};
constexpr std::array<RowShape, phone_sensor_names.size()> row_shapes{
    {{{3, 3}, {-1000, 1000}}, {{1, 1}, {0, 1}}, {{1, 1}, {0, 255}}, {{2, 64}, {0, 255}}}};

std::optional<double> number_within(const boost::json::value& value, Range limits) {
  if (!value.is_number() || !limits.holds(value.to_number<double>())) return std::nullopt;
  return value.to_number<double>();
}

std::optional<Instant> phone_time(const boost::json::value& value) {
  const auto milliseconds = number_within(value, phone_times);
  return milliseconds ? std::optional(from_seconds(*milliseconds / 1000)) : std::nullopt;
}

bool add_strap_samples(Instant time, const std::vector<double>& numbers, std::vector<PhoneSample>& samples) {
  const Message measurement =
      decode_heart_rate_measurement(std::vector<std::uint8_t>(numbers.begin(), numbers.end()));
  std::vector<Untimed> intervals;
  for (const MessageField& field : measurement.fields) {
    if (field.label == "rr") {
      intervals.push_back({{.values = {field.number}}});
    } else {
      samples.push_back({Kind::heart_rate, {time, {field.number}}});
    }
  }
  ArrivalClock().chain(intervals, time);
  for (const Untimed& interval : intervals) samples.push_back({Kind::rr, interval.sample});
  return !measurement.fields.empty();
}

bool add_row(PhoneSensor sensor, const boost::json::value& value, std::vector<PhoneSample>& samples) {
  const RowShape& shape = row_shapes[int(sensor)];
  const boost::json::array* row = value.if_array();
  if (!row || !shape.count.holds(double(row->size()) - 1)) return false;
  const std::optional<Instant> time = phone_time(row->front());
  std::vector<double> numbers;
  for (std::size_t index = 1; index < row->size(); ++index) {
    if (const auto number = number_within((*row)[index], shape.values)) numbers.push_back(*number);
  }
  if (!time || numbers.size() + 1 != row->size()) return false;
  if (sensor == PhoneSensor::strap) return add_strap_samples(*time, numbers, samples);
  Sample sample{.time = *time, .channels = int(numbers.size())};
  std::ranges::copy(numbers, sample.values.begin());
  samples.push_back({sensor == PhoneSensor::motion ? Kind::accel
                     : sensor == PhoneSensor::taps ? Kind::onset
                                                   : Kind::ppg,
                     sample});
  return true;
}

}  // namespace

std::optional<PhoneMessage> parse_phone_message(std::string_view text) {
  boost::json::error_code gives_null;
  const boost::json::value parsed = boost::json::parse(text, gives_null);
  const boost::json::object* members = parsed.if_object();
  const auto sent = members && members->contains("at") ? phone_time(members->at("at")) : std::nullopt;
  if (!sent) return std::nullopt;
  PhoneMessage message{*sent};
  for (const auto& [key, rows] : *members) {
    if (key == "at") continue;
    const auto name = std::ranges::find(phone_sensor_names, std::string_view(key));
    if (name == phone_sensor_names.end() || !rows.is_array()) return std::nullopt;
    for (const boost::json::value& row : rows.get_array()) {
      if (!add_row(PhoneSensor(name - phone_sensor_names.begin()), row, message.samples)) return std::nullopt;
    }
  }
  return message;
}

std::string news_json(const PhoneNews& news) {
  boost::json::array sensors;
  for (const PhoneSensor sensor : news.sensors) sensors.emplace_back(phone_sensor_names[int(sensor)]);
  return boost::json::serialize(
      boost::json::object{{"name", news.name},
                          {"sensors", std::move(sensors)},
                          {"heard", news.heard},
                          {"level", news.level ? boost::json::value(std::lround(*news.level)) : nullptr}});
}

}  // namespace tarrean
