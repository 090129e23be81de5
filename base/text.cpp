#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/leading_number.h"

namespace tarrean {
namespace {

/// Two letters that changed places count as one slip.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1), above = row, before = row;
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t at = 0; at < from.size(); ++at) {
    before.swap(above);
    above.swap(row);
    row[0] = at + 1;
    for (std::size_t i = 1; i < row.size(); ++i) {
      row[i] = std::min({above[i - 1] + (from[at] != to[i - 1]), above[i] + 1, row[i - 1] + 1});
      if (at > 0 && i > 1 && from[at] == to[i - 2] && from[at - 1] == to[i - 1])
        row[i] = std::min(row[i], before[i - 2] + 1);
    }
  }
  return row.back();
}

/// A slip of the hand, or a word that is part of the other.
bool is_near(std::string_view typed, std::string_view name) {
  const auto [shorter, longer] = std::minmax({typed.size(), name.size()});
  return (shorter >= 4 && (typed.find(name) != typed.npos || name.find(typed) != name.npos)) ||
         (shorter > 0 && edit_distance(typed, name) <= std::max<std::size_t>(1, longer / 3));
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  if (text.empty() || read_leading_number(text, number) != text.size()) return std::nullopt;
  return number;
}

bool same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

std::string suggest_spelling(std::string_view typed, std::span<const std::string_view> valid) {
  if (valid.empty()) return "there is none to choose from";
  const std::string lower = lower_case(typed);
  const auto distance = [&](std::string_view name) {
    return std::pair(!is_near(lower, lower_case(name)), edit_distance(lower, lower_case(name)));
  };
  const std::string_view nearest = *std::ranges::min_element(valid, {}, distance);
  const std::string all = fmt::format("{}", fmt::join(valid, ", "));
  if (distance(nearest).first) return "use one of: " + all;
  return fmt::format("did you mean \"{}\"? Valid: {}", nearest, all);
}

}  // namespace tarrean
