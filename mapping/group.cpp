#include "mapping/group.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "mapping/control.h"
#include "sensors/detect/detector.h"

namespace tarrean {
namespace {

/// Reorders `values`, of which there is at least one.
double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*middle, *std::max_element(values.begin(), middle));
}

/// The heart rates that belong to this room. A strap that counts each beat twice, or every other one, is
/// steady enough to pass its own detector, and only the others can show it up.
Range believable_rates(std::vector<double> rates) {
  constexpr std::size_t least_witnesses = 5;
  constexpr double deviations = 4.4;    // median absolute deviations: three standard ones
  constexpr double least_reach = 0.25;  // of the median, however alike the room is
  if (rates.size() < least_witnesses) return {0, HUGE_VAL};
  const double median = median_of(rates);
  for (double& rate : rates) rate = std::abs(rate - median);
  const double reach = std::max(deviations * median_of(rates), least_reach * median);
  return {median - reach, median + reach};
}

/// A signal of which 0 says that its member is not taking part.
bool is_zero_at_rest(Signal signal) {
  return signal == Signal::cadence || signal == Signal::power || signal == Signal::speed;
}

/// Nothing tells a member who has left from one whose knob rests, so each is given this long.
constexpr Duration longest_rest = std::chrono::minutes(10);

/// A member whose readings have not been believed for so long is shown as unclear.
constexpr Duration doubt_shows_after = std::chrono::seconds(3);

}  // namespace

Signal main_level_of(Kind kind) { return *std::ranges::find_if_not(signals_of(kind), is_event); }

Group::Group(const GroupSettings& settings, WatchSettings watch) : settings_(settings) {
  watch.longest_rest = longest_rest;
  newcomer_ = InputWatch(watch);
}

bool Group::is_at_rest(const Member& member) { return member.levels[int(Signal::cadence)] == 0; }

bool Group::hear(std::uint64_t id, Instant now, std::span<const Reading> readings) {
  auto found = members_.find(id);
  if (found == members_.end()) {
    if (!shows_trust(readings)) {
      note_outsider(id, {now, true, now + 2 * doubt_shows_after});
      return false;
    }
    outsiders_.erase(id);
    if (members_.size() == most_members) {
      const auto stalest = std::ranges::min_element(
          members_, {}, [](const auto& entry) { return entry.second.watch.last_good(); });
      if (leader_ == stalest->first) leader_.reset();
      members_.erase(stalest);
    }
    found = members_.emplace(id, Member{newcomer_, arrivals_++}).first;
    if (!leader_ && settings_.leader.value_or(id) == id) leader_ = id;
  }
  Member& member = found->second;
  member.heard_at = now;
  member.watch.hear(now, readings);
  if (!member.watch.trusted()) return false;
  last_good_ = now;
  for (const Reading& reading : readings) {
    if (std::isfinite(reading.value)) member.levels[int(reading.signal)] = reading.value;
  }
  return id == leader_;
}

void Group::note_outsider(std::uint64_t id, const Outsider& outsider) {
  if (const auto known = outsiders_.find(id); known != outsiders_.end()) {
    known->second = {outsider.heard_at, outsider.sending, known->second.shown_from};
  } else if (outsiders_.size() < most_members) {
    outsiders_[id] = outsider;
  }
}

std::vector<MemberReport> Group::report(Signal signal, Instant now) const {
  using enum MemberReport::State;
  std::vector<MemberReport> people;
  for (const auto& [id, member] : members_) {
    const bool doubted = member.heard_at - member.watch.last_good().value_or(now) >= doubt_shows_after;
    people.push_back({id, doubted ? unclear : in, doubted ? std::nullopt : member.levels[int(signal)],
                      now - member.heard_at});
  }
  for (const auto& [id, outsider] : outsiders_) {
    const Duration silence = now - outsider.heard_at;
    const bool sending = outsider.sending && silence < std::chrono::seconds(10);
    if (now >= outsider.shown_from) people.push_back({id, sending ? unclear : left, std::nullopt, silence});
  }
  return people;
}

void Group::update(Instant now) {
  std::erase_if(outsiders_, [&](const auto& entry) { return now - entry.second.heard_at > longest_rest; });
  std::erase_if(members_, [&](const auto& entry) {
    const Member& member = entry.second;
    if (!member.watch.lost(now)) return false;
    note_outsider(entry.first, {member.heard_at, !member.watch.silent(now)});
    return true;
  });
  if (leader_ && !members_.contains(*leader_)) leader_.reset();
  if (settings_.leader || members_.empty() || (leader_ && !is_at_rest(members_.at(*leader_)))) return;
  // One who stands has no steps to lead by.
  leader_ = std::ranges::min_element(members_, {}, [](const auto& entry) {
              return std::pair(is_at_rest(entry.second), entry.second.arrival);
            })->first;
}

std::optional<double> Group::combined(Signal signal, Combine combine) const {
  std::vector<double> values;
  for (const auto& [id, member] : members_) {
    if (const auto level = member.levels[int(signal)]) values.push_back(*level);
  }
  if (combine == Combine::count) return double(values.size());
  if (values.empty()) return std::nullopt;

  const auto lead =
      combine == Combine::leader && leader_ ? members_.at(*leader_).levels[int(signal)] : std::nullopt;
  if (lead && settings_.leader) return lead;
  Range believable{-HUGE_VAL, HUGE_VAL};
  if (is_zero_at_rest(signal) && std::ranges::max(values) > 0) believable.from = std::nextafter(0.0, 1.0);
  if (signal == Signal::heart_rate) believable = believable_rates(values);
  if (lead && believable.holds(*lead)) return lead;
  std::erase_if(values, [&](double value) { return !believable.holds(value); });
  if (combine == Combine::maximum) return std::ranges::max(values);
  if (combine == Combine::mean)
    return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
  return median_of(values);
}

}  // namespace tarrean
