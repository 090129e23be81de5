// How the conductor and its inputs describe themselves.

#include "runtime/core/conductor.h"

namespace tarrean {
namespace {

InputReport report_of(const ConductedInput& input, const InputWatch& watch, Instant now) {
  using enum InputReport::Health;
  InputReport report{.name = input.name, .kind = input.kind, .simulated = input.simulated};
  report.device = input.device;
  if (input.derived) report.sources_changed_at = input.changed_at;
  if (input.group) report.members = input.group->size();
  if (input.group) report.people = input.group->report(main_level_of(input.kind), now);
  report.quality = watch.silent(now) ? 0 : watch.quality();
  if (watch.last_good()) report.age = now - *watch.last_good();
  if (watch.silent(now)) {
    report.health = watch.last_good() ? lost : waiting;
  } else {
    report.health = watch.trusted() ? good : doubted;
  }
  for (const auto& reading : input.latest) {
    if (reading) report.latest.push_back(*reading);
  }
  return report;
}

}  // namespace

std::vector<InputReport> Intake::reports(Instant now) const {
  std::vector<InputReport> reports;
  for (const ConductedInput& input : inputs_)
    reports.push_back(report_of(input, mapper_.watch(reports.size()), now));
  return reports;
}

Status Conductor::status(Instant now, const Playhead& playhead) const {
  Status status{.now = now, .locked = mapper_.locked(), .playhead = playhead};
  status.scene = mapper_.scene();
  status.workout = coach_.place();
  status.period = period_;
  status.silenced = limits_.silent;
  if (presence_settings_) status.occupied = presence_.occupied();
  status.frozen = presence_.frozen();
  status.visits = visits();
  status.controls.assign(mapper_.controls().begin(), mapper_.controls().end());
  status.inputs = intake_.reports(now);
  for (const SignalMap& map : mapper_.maps()) {
    if (!mapper_.in_force(map)) continue;
    const MapSettings& settings = map.settings();
    status.maps.push_back({source_name(settings, status.inputs[settings.input].name),
                           target_name(settings.target), map.heard(), map.in(),
                           settings.names.empty() ? ControlValue(map.value()) : map.name(), map.weight(),
                           std::size_t(&map - mapper_.maps().data())});
  }
  if (on_status) on_status(status);
  return status;
}

}  // namespace tarrean
