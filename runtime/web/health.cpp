#include "runtime/web/health.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

namespace tarrean {
namespace {

std::string in_words(Duration time) {
  const double seconds = to_seconds(time);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.0f} h", seconds / 3600);
}

/// For a device that is open.
std::string_view cure_for_silence(const Status::Input& input, InputSettings::Source source,
                                  std::span<const Arrival> unused) {
  using enum InputSettings::Source;
  if (source == mqtt) return "is anything published on its topic?";
  if (source == midi) return "is its instrument connected to our MIDI port?";
  if (source == file || source == host) return "its file has a gap, or has ended";
  if (source == bluetooth) return "it is connected, but sends nothing; is it worn?";
  const bool other_arrives = std::ranges::any_of(
      unused, [&](const Arrival& arrival) { return input.device && input.device->source == arrival.source; });
  if (source == serial) {
    return other_arrives ? "the board sends something else; are its baud, columns and profile right?"
                         : "the board is plugged in, but silent; is its sketch running?";
  }
  if (other_arrives && input.health == Status::Health::waiting)
    return "something else is arriving there; is the address right?";
  return "is its sender switched on, and sending to this machine?";
}

std::string_view cure_for_noise(Kind kind) {
  if (kind == Kind::ppg) return "is a finger resting on it, lightly and still?";
  if (kind == Kind::accel || kind == Kind::value) return "is it sending the right values?";
  return "is it worn snugly?";
}

/// "ann, ben, cy and 4 more".
std::string names_of(const std::vector<MemberReport>& members, const Status::Input& group) {
  constexpr std::size_t most = 5;
  std::vector<std::string> names;
  for (const MemberReport& member : members) names.push_back(name_of(member, group));
  std::ranges::sort(names);
  names.resize(std::min(names.size(), most));
  const std::string rest = members.size() > most ? fmt::format(" and {} more", members.size() - most) : "";
  return fmt::format("{}{}", fmt::join(names, ", "), rest);
}

/// Whoever has been gone for some minutes has gone home.
void add_dropouts(std::vector<std::string>& problems, const Status::Input& group) {
  std::vector<MemberReport> unclear, left;
  for (const MemberReport& member : group.people) {
    if (member.state == MemberReport::State::unclear) unclear.push_back(member);
    if (member.state == MemberReport::State::left && member.silence < std::chrono::minutes(2))
      left.push_back(member);
  }
  if (!unclear.empty()) {
    problems.push_back(fmt::format("{}: no reading from {} of {} ({}); {}", group.name, unclear.size(),
                                   group.people.size(), names_of(unclear, group),
                                   cure_for_noise(group.kind)));
  }
  if (!left.empty()) {
    problems.push_back(fmt::format("{}: {} of {} stopped sending ({}); are they in range, with the app open?",
                                   group.name, left.size(), group.people.size(), names_of(left, group)));
  }
}

}  // namespace

std::string name_of(const MemberReport& member, const Status::Input& group) {
  if (const auto names = group.device ? group.device->member_names : nullptr;
      names && names->contains(member.id))
    return names->at(member.id);
  return fmt::format("no. {}", member.id % 1000);
}

std::string_view excuse_of(std::size_t index, const Status& status, const PerformanceSettings& settings) {
  using enum InputReport::Health;
  const Status::Input& input = status.inputs[index];
  if (input.health == good || input.simulated || (input.device && !input.device->open)) return "";
  if (input.members) return "nobody is in";
  const InputSettings::Source source = settings.inputs[index].source;
  // A board streams whether or not anyone touches it.
  const bool watches_room = settings.presence && std::ranges::count(settings.presence->from, index,
                                                                    &PresenceSettings::Witness::input) > 0;
  if (input.health == doubted && input.kind == Kind::ppg) return "no pulse";
  if (input.health == doubted && watches_room) return "nobody there";
  if (input.kind == Kind::onset && input.health == lost) return "at rest";
  if (status.period == Period::closed && source != InputSettings::Source::serial) return "closed";
  return "";
}

std::vector<std::string> problems_of(const Snapshot& snapshot, const PerformanceSettings& settings) {
  using enum InputReport::Health;
  const Status& status = snapshot.status;
  std::vector<std::string> problems;
  for (std::size_t index = 0; index < status.inputs.size(); ++index) {
    const Status::Input& input = status.inputs[index];
    const InputSettings::Source source = settings.inputs[index].source;
    if (source == InputSettings::Source::expression) continue;  // its inputs have the cause
    if (source == InputSettings::Source::phones) continue;      // visitors come and go
    add_dropouts(problems, input);
    if (input.simulated || !excuse_of(index, status, settings).empty()) continue;
    const std::string_view cure = cure_for_silence(input, source, snapshot.unused);
    if (input.device && !input.device->open) {
      const std::string& state = input.device->state;
      const bool absent =
          source == InputSettings::Source::serial && state.ends_with(std::generic_category().message(ENOENT));
      problems.push_back(fmt::format("{}: {}{}", input.name, state, absent ? "; is it plugged in?" : ""));
    } else if (input.health == waiting) {
      problems.push_back(fmt::format("{}: nothing yet; {}", input.name, cure));
    } else if (input.health == lost) {
      problems.push_back(fmt::format("{}: nothing for {}; {}", input.name, in_words(*input.age), cure));
    } else if (input.health == doubted) {
      problems.push_back(
          fmt::format("{}: the signal is unclear; {}", input.name, cure_for_noise(input.kind)));
    }
  }
  if (status.streams && status.streams->open >= status.streams->limit) {
    problems.push_back(
        fmt::format("streams: all {} are taken, so newcomers are turned away; raise streams.limit",
                    status.streams->limit));
  }
  add_troubles(problems, snapshot.outputs);
  return problems;
}

}  // namespace tarrean
