#include "base/duration.h"
#include "runtime/core/tables/tables.h"

namespace tarrean {
namespace {

constexpr std::size_t most_spans = 400;

template <class Item>
std::vector<Item> read_calendar(const Entry& table, std::string_view key, Item (*parse)(std::string_view)) {
  std::vector<Item> items;
  const auto list = table.find(key);
  if (!list) return items;
  if (list->items().size() > most_spans) throw list->error("past the limit of {} in this list", most_spans);
  for (const Entry& item : list->items()) items.push_back(item.parsed(parse));
  return items;
}

}  // namespace

Hours read_hours(const Entry& table) {
  table.allow_only({"open", "closed", "quiet", "quiet_volume"});
  const auto opening = +[](std::string_view text) { return parse_span(text, SpanUse::opening); };
  const auto quiet = +[](std::string_view text) { return parse_span(text, SpanUse::quiet); };
  Hours hours{read_calendar(table, "open", opening), read_calendar(table, "quiet", quiet),
              read_calendar(table, "closed", parse_holiday)};
  if (const auto open = table.find("open"); open && hours.open.empty()) {
    throw open->error("name the hours, or remove this line to be open always");
  }
  if (const auto volume = table.find("quiet_volume")) {
    hours.quiet_volume = volume->number({0, 1});
    table.need("quiet", "\"22:00-07:00\"");
  }
  return hours;
}

PresenceSettings read_presence(const Entry& table, const PerformanceSettings& settings) {
  table.allow_only({"from", "above", "wake_after", "empty_after", "frozen_after", "empty", "occupied"});
  PresenceSettings presence;
  const Entry from = table.need("from", "\"radar.value\"");
  if (from.items().empty() || from.items().size() > 64) throw from.error("name 1 to 64 signals");
  for (const Entry& signal : from.items()) {
    MapSettings named;
    read_from(signal, settings.inputs, named);
    presence.from.push_back({named.input, named.signal});
  }
  const Range any_length{0, to_seconds(longest_duration)};
  if (const auto above = table.find("above")) presence.above = above->number({-1e15, 1e15});
  if (const auto wake = table.find("wake_after")) presence.wake_after = wake->duration(any_length);
  if (const auto empty = table.find("empty_after")) presence.empty_after = empty->duration(any_length);
  if (const auto frozen = table.find("frozen_after")) presence.frozen_after = read_hold(*frozen);
  presence.empty = read_scene_name(table.need("empty", "\"rest\", naming a [scene.rest]"), settings);
  if (const auto occupied = table.find("occupied")) presence.occupied = read_scene_name(*occupied, settings);
  return presence;
}

void read_visit_rules(const Entry& table, PerformanceSettings& settings) {
  if (!settings.presence)
    throw table.error("add a [presence] table, which tells when a visit begins and ends");
  VisitRules& rules = settings.presence->visits.emplace(VisitRules{.gap = settings.presence->empty_after});
  if (const auto gap = table.find("gap")) rules.gap = gap->duration({0, 3600});
  if (const auto longest = table.find("longest")) rules.longest = longest->duration({2, 3600});
}

}  // namespace tarrean
