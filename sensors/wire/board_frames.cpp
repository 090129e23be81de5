#include "sensors/wire/board_frames.h"

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "sensors/signal.h"
#include "sensors/wire/text_line.h"

namespace tarrean {
namespace {

constexpr std::string_view banner_mark = "#tarrean ";

/// Going down by more than a wrap could explain with this many lost samples means that the board was reset.
constexpr int most_lost_in_a_wrap = 1000;

template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// What lies between the first character and the checksum, if that is right.
std::optional<std::string_view> checked_body(std::string_view line) {
  if (line.size() < 4 || (line[0] != '#' && line[0] != '$')) return std::nullopt;
  const std::string_view body = line.substr(1, line.size() - 4);
  unsigned sum = 0;
  for (const unsigned char byte : body) sum ^= byte;
  return line.ends_with(fmt::format("*{:02X}", sum)) ? std::optional(body) : std::nullopt;
}

Message faulty(std::string_view text, const char* fault) {
  return {.remark = std::string(text), .fault = fault};
}

}  // namespace

bool BoardFrames::claims(std::string_view line) const {
  return speaking_ || line.starts_with('$') || line.find(banner_mark) != std::string_view::npos;
}

std::optional<Message> BoardFrames::decode(std::string_view line) {
  // A reset cuts a line short, and the banner follows with no line end between.
  if (const auto banner = line.rfind(banner_mark); banner != std::string_view::npos)
    line.remove_prefix(banner);
  const auto body = checked_body(line);
  if (!body) return faulty(line, "the checksum is wrong");
  return line[0] == '#' ? read_banner(*body) : read_sample(*body);
}

void BoardFrames::restart() {
  speaking_ = false;
  last_number_.reset();
}

std::optional<Message> BoardFrames::read_banner(std::string_view body) {
  channels_.clear();
  const auto words = split_at(body, " ");
  if (words.size() < 2 || words[0] != "tarrean" || words[1] != "1") {
    return faulty(body, "a banner of another version than 1: flash this release's firmware");
  }
  const bool complete = words.size() == 4 && words[2].starts_with("rate=");
  rate_ = complete ? parse_number(words[2].substr(5)).value_or(0) : 0;
  if (!(rate_ >= 0.01 && rate_ <= 100'000)) return faulty(body, "a banner without a rate and channels");
  for (const std::string_view name : split_at(words[3], ",")) channels_.emplace_back(name);
  speaking_ = true;
  return std::nullopt;
}

Message BoardFrames::read_sample(std::string_view body) {
  if (channels_.empty()) return {.note = "waiting for the board's banner, which comes every 5 s"};
  const auto values = split_at(body, ",");
  const auto number = parse_integer<std::uint16_t>(values[0]);
  if (!number || values.size() != channels_.size() + 1) return faulty(body, "it does not fit the banner");

  Message message{.bare = false};
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    const auto value = parse_integer<std::int32_t>(values[i + 1]);
    if (!value && !values[i + 1].empty()) return faulty(body, "a value is not an integer");
    message.fields.push_back({channels_[i], value ? double(*value) : Sample::no_reading});
  }
  if (number == last_number_) return {.note = "it repeats a sequence number"};
  const std::uint16_t lost = *number - last_number_.value_or(0) - 1;
  const bool first = !last_number_ || (*number < *last_number_ && lost > most_lost_in_a_wrap);
  message.numbering = Numbering{.rate = rate_, .lost = first ? 0U : lost, .first = first};
  last_number_ = number;
  speaking_ = true;
  return message;
}

}  // namespace tarrean
