#include "sensors/recording/choose_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "base/text.h"
#include "base/user_error.h"

namespace tarrean {
namespace {

using Places = std::vector<std::size_t>;

bool contains(const Places& places, std::size_t place) { return std::ranges::count(places, place) > 0; }

std::string listed(const TableHead& head) {
  std::vector<std::string> entries;
  for (const ColumnName& name : head.names) {
    const std::string number = std::to_string(entries.size() + 1);
    entries.push_back(name.text().empty() ? number : fmt::format("{} \"{:.40}\"", number, name.text()));
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

/// The columns that have a rank, the best first. Equals go by name, so that their order in the file is free.
template <class Rank>
Places ranked(const TableHead& head, Rank rank) {
  std::vector<std::tuple<int, std::string, std::size_t>> found;
  for (std::size_t i = 0; i < head.names.size(); ++i) {
    if (const auto place = rank(head.names[i]))
      found.emplace_back(*place, lower_case(head.names[i].text()), i);
  }
  std::ranges::sort(found);
  Places places;
  for (const auto& entry : found) places.push_back(std::get<2>(entry));
  return places;
}

/// All three, or none.
Places axes(const TableHead& head) {
  Places places;
  for (const char axis : {'x', 'y', 'z'}) {
    const Places found = ranked(head, [&](const ColumnName& name) { return name.rank_as_axis(axis); });
    if (found.empty()) return {};
    places.push_back(found[0]);
  }
  return places;
}

Places channels_by_name(const TableHead& head, Kind kind) {
  if (kind == Kind::accel) return axes(head);
  Places places = ranked(head, [&](const ColumnName& name) { return name.rank_as(kind); });
  if (places.empty()) return {};
  const bool pair = kind == Kind::ppg && places.size() > 1 &&
                    head.names[places[0]].words() == head.names[places[1]].words();
  places.resize(pair ? 2 : 1);
  if (kind == Kind::ppg) std::ranges::copy(axes(head), std::back_inserter(places));
  return places;
}

/// By its whole name, its number, or the start of its name, as "A2" for "A2 ECG".
std::size_t asked_column(const TableHead& head, std::string_view asked) {
  const std::string wanted = lower_case(trimmed(asked));
  const Places found = ranked(head, [&](const ColumnName& name) -> std::optional<int> {
    const std::string text = lower_case(name.text());
    if (text == wanted) return 0;
    return text.starts_with(wanted + ' ') ? std::optional(1) : std::nullopt;
  });
  if (found.size() == 1 || (!found.empty() && lower_case(head.names[found[0]].text()) == wanted))
    return found[0];
  for (std::size_t i = 0; i < head.names.size(); ++i) {
    if (wanted == std::to_string(i + 1)) return i;
  }
  throw UserError("no one column is called \"{}\": give a name or number from {}", asked, listed(head));
}

bool counts_by_one(const std::vector<long double>& numbers) {
  const auto other_step = [](long double a, long double b) { return b - a != 1 || a != std::floor(a); };
  return numbers.size() > 1 && std::ranges::adjacent_find(numbers, other_step) == numbers.end();
}

std::optional<std::size_t> time_column(const TableHead& head, const Places& channels) {
  for (const std::size_t place : ranked(head, std::mem_fn(&ColumnName::rank_as_time))) {
    if (!contains(channels, place)) return place;
  }
  // A first column that only rises is the time, whatever its language.
  if (head.names.size() < 2 || contains(channels, 0)) return std::nullopt;
  const ColumnName& name = head.names[0];
  if (name.kind() || name.counts_rows() || name.rank_as_axis('x')) return std::nullopt;
  const std::vector<long double> numbers = head.numbers(0);
  const bool rises = !numbers.empty() && std::ranges::is_sorted(numbers) && numbers.back() > numbers.front();
  if (rises && (name.unit() || !counts_by_one(numbers))) return 0;
  return std::nullopt;
}

/// Whatever holds numbers, and is neither time nor row number.
Places other_columns(const TableHead& head, std::optional<std::size_t> time) {
  Places places;
  for (std::size_t i = 0; i < head.names.size(); ++i) {
    if (i != time && !head.names[i].rank_as_time() && !head.numbers(i).empty()) places.push_back(i);
  }
  if (places.size() > 1 && places[0] == 0 && counts_by_one(head.numbers(0))) places.erase(places.begin());
  return places;
}

}  // namespace

Columns choose_columns(const TableHead& head, Kind kind, std::span<const std::string> asked) {
  Places channels = asked.empty() ? channels_by_name(head, kind) : Places{};
  for (const std::string& name : asked) channels.push_back(asked_column(head, name));
  const auto time = time_column(head, channels);
  if (!channels.empty()) {
    check_channel_count(kind, channels.size());
    return {time, channels};
  }

  // Taps need only their times.
  if (kind == Kind::onset && (time || head.names.size() == 1)) return {time.value_or(0), {}};
  channels = other_columns(head, time);
  if (kind == Kind::rr && time && channels.empty()) return {time, {}};
  const bool of_another_kind = std::ranges::any_of(channels, [&](std::size_t place) {
    const Kind named = head.names[place].kind().value_or(kind);
    return kind != Kind::value && named != kind &&
           named != Kind::onset;  // a breathing belt gives a force too
  });
  const bool unnamed_axes =
      kind == Kind::accel && std::ranges::none_of(channels, [&](std::size_t place) {
        const auto& words = head.names[place].words();
        return std::ranges::any_of(words, [](const std::string& word) { return word.ends_with('x'); });
      });
  const bool fits = kind == Kind::accel ? unnamed_axes && channels.size() == 3 : channels.size() == 1;
  if (fits && !of_another_kind) return {time, channels};
  throw UserError(
      "cannot tell which columns hold {}: name them with --columns (in a configuration, columns). It has {}",
      kind_names[std::size_t(kind)], listed(head));
}

bool takes_channels(Kind kind, std::size_t count) {
  if (kind == Kind::ppg) return count == 1 || count == 2 || count == 4 || count == 5;
  return count == (kind == Kind::accel ? 3 : 1);
}

void check_channel_count(Kind kind, std::size_t count) {
  if (takes_channels(kind, count)) return;
  throw UserError("{} takes {}, not {}", kind_names[std::size_t(kind)],
                  kind == Kind::accel ? "3 columns (x, y, z)"
                  : kind == Kind::ppg ? "1 or 2 optical columns, with or without x, y, z after them"
                                      : "1 column",
                  count);
}

}  // namespace tarrean
