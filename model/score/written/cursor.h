#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace tarrean {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_note_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'g'; }
constexpr bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Reads a text from left to right. Past the end it sees '\0'.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  char take() {
    const char next = peek();
    take(1);
    return next;
  }

  bool skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  /// The run of characters that are all among `these`.
  std::string_view take_any(std::string_view these) { return take(rest_.find_first_not_of(these)); }

  /// Everything before `end`, which is passed over too; or else the rest.
  std::string_view until(char end) {
    const std::string_view taken = take(rest_.find(end));
    take(1);
    return taken;
  }

  /// The next line, however it ends.
  std::string_view line() {
    const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view taken = take(std::size_t(end - rest_.begin()));
    skip("\r");
    skip("\n");
    return taken;
  }

  /// A whole number, as a double so that it cannot overflow.
  std::optional<double> digits() {
    if (!is_digit(peek())) return std::nullopt;
    double number = 0;
    while (is_digit(peek())) number = number * 10 + (take() - '0');
    return number;
  }

 private:
  std::string_view rest_;
};

}  // namespace tarrean
