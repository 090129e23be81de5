#include "runtime/daemon/installation.h"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>

#include "base/platform/unused_name.h"
#include "base/user_error.h"
#include "runtime/daemon/sensor_archives.h"
#include "runtime/outputs/midi/midi_output.h"
#include "runtime/outputs/midi/midi_port.h"
#include "runtime/outputs/sound/sound_output.h"
#include "runtime/outputs/takes/take_output.h"
#include "runtime/outputs/visits/visit_recorder.h"
#include "runtime/web/join/room.h"
#include "runtime/web/join_advice.h"

namespace tarrean {
namespace {

constexpr const char* refused = "its latest version was refused; the log says why";

std::unique_ptr<Dashboard> open_dashboard(const Config& config, const Clock& clock) {
  return config.web ? std::make_unique<Dashboard>(*config.web, config, config.outputs, clock) : nullptr;
}

}  // namespace

Installation::Installation(boost::asio::io_context& io, Config config, const std::filesystem::path& take,
                           std::uint64_t seed, Clock& clock)
    : io_(io), clock_(clock), config_(std::move(config)), dashboard_(open_dashboard(config_, clock)) {
  // First, so that a wrong soundfont is refused before any file is claimed.
  configure_outputs(config_, true);
  open_takes(take);
  if (dashboard_) outputs_.plug(*dashboard_);
  if (!config_.state_file.empty()) held_.emplace(config_.state_file);
  const auto restore = [this](Conductor& conductor) {
    if (held_) held_->restore(conductor);
  };
  performance_.emplace(io, config_, outputs_, clock,
                       LivePerformance::Settings{.seed = seed, .prepare = restore});
  performer_.emplace(io, config_.stage, *performance_, clock);
  osc_control_.emplace(io, *performance_, clock);
  configure_control();
}

void Installation::configure_outputs(const Config& config, bool starting) {
  std::vector<OutputSettings> all = config.outputs;
  all.insert(all.end(), takes_.begin(), takes_.end());
  if (config.visits) configure_visits(config);
  if (visits_) all.push_back(visits_output(visits_));
  outputs_.configure(all, {clock_, config, starting});
}

void Installation::configure_visits(const Config& config) {
  const VisitSound sound{sound_of(config.outputs), heard_channels(config.outputs)};
  if (!visits_) visits_ = std::make_shared<VisitRecorder>(*config.visits, sound);
  if (visits_->store()->folder() != config.visits->folder)
    throw UserError(
        "visits.folder: stop Tarrean and move the folder first, or its pages would never be deleted");
  visits_->configure(*config.visits, sound);
}

void Installation::open_takes(const std::filesystem::path& take) {
  if (!take.empty()) takes_.push_back(single_take("take", take, true));
  for (const OutputSettings& output : config_.outputs) {
    const auto* fallback = output.as<MidiFallback>();
    if (!fallback || fallback->file.empty() || !takes_.empty()) continue;
    // Nobody asked for this file, so it ends at its limit.
    if (!static_cast<const MidiPort*>(outputs_.find(output.name))->found_system())
      takes_.push_back(single_take(output.name, claim_unused_name(fallback->file), false));
  }
  configure_outputs(config_, false);
}

void Installation::configure_control() {
  osc_control_->configure(config_, config_.control, config_.streams);
  if (dashboard_) dashboard_->show_streams(config_.streams ? config_.streams->each : nullptr);
  if (dashboard_) dashboard_->open_to(performance_->room());
  if (dashboard_) dashboard_->show_visits(visits_ ? visits_->store() : nullptr, config_.visits.has_value());
  if (!config_.mqtt) return;
  if (!smart_home_) smart_home_.emplace(*config_.mqtt, *performance_, broker_spoke_.trigger());
  smart_home_->configure(config_, config_.topics());
}

Installation::Report Installation::serve(bool with_token) {
  const auto unused = [this] { return performance_->inputs().unused(); };
  editor_.poll(*performance_, config_, unused);
  if (smart_home_) smart_home_->look();
  Report report{performance_->status(), outputs_.states()};
  outputs_.show_status(report.status);
  performance_->room()->show(report.status.inputs);
  if (held_) held_->note(report.status);
  performer_->report(report.states);
  osc_control_->poll(report.states);
  add_own_states(report);
  report.condition = condition_of(report);
  if (smart_home_) smart_home_->report(report.status, report.condition);
  if (dashboard_) {
    // A refusal may quote the file, so neither the broker nor the service manager is told it.
    std::vector<ConnectionState> states = report.states;
    for (ConnectionState& state : states) {
      if (state.words == refused) state.words = refusal_ + "\nThe version from before plays on.";
    }
    dashboard_->serve(*performance_, states, unused, config_.web->edit ? &editor_ : nullptr);
    report.states.push_back({"dashboard", dashboard_->state(with_token)});
    if (with_token) report.states.push_back({"join link", dashboard_->join_link()});
  }
  return report;
}

void Installation::add_own_states(Report& report) const {
  const Status& status = report.status;
  std::vector<ConnectionState>& states = report.states;
  for (const auto& [index, entry] : performance_->archives().entries()) {
    states.push_back({entry.input, entry.archive->state(), entry.archive->stopped()});
  }
  if (smart_home_) {
    const BrokerLink::State link = smart_home_->state();
    states.push_back({"broker", link.words, !link.connected});
    if (!smart_home_->refusal().empty()) states.push_back({"Home Assistant", smart_home_->refusal()});
  }
  if (dashboard_) {
    for (const auto& [name, trouble] : {std::pair{"certificate", dashboard_->certificate_trouble()},
                                        {"joining", obstacle_to_joining(*config_.web, config_.inputs)}}) {
      if (!trouble.empty()) states.push_back({name, trouble, true});
    }
    if (performance_->room()->is_full())
      states.push_back(
          {"phones", fmt::format("all {} places are taken, so newcomers wait", Room::most_phones), true});
  }
  if (config_.visits && !dashboard_)
    states.push_back({"kiosk", "add a [web] table, or no visit's page is served", true});
  if (!config_.hours.empty()) states.push_back({"hours", std::string(period_names[int(status.period)])});
  if (status.occupied) states.push_back({"room", *status.occupied ? "occupied" : "empty"});
  for (const std::string& input : status.frozen) {
    states.push_back({"presence by " + input, "its value has frozen, and is not believed", true});
  }
  if (!refusal_.empty()) states.push_back({"configuration", refused, true});
  if (held_ && !held_->trouble().empty()) states.push_back({"saved state", held_->trouble(), true});
}

Condition Installation::condition_of(const Report& report) const {
  const Period period = report.status.period;
  const bool playing = report.status.controls[int(Control::playing)].number() > 0.5;
  Condition condition{period == Period::closed  ? "closed"
                      : period == Period::quiet ? "quiet hours"
                      : playing                 ? "playing"
                                                : "silent"};
  condition.occupied = report.status.occupied;
  for (std::size_t index = 0; const Status::Input& input : report.status.inputs) {
    if (config_.inputs[index++].source == InputSettings::Source::phones) continue;  // visitors come and go
    if (input.device && !input.device->open) {
      condition.troubles.push_back(fmt::format("{}: {}", input.name, input.device->state));
    } else if (input.device && input.health == Status::Health::lost) {
      condition.troubles.push_back(input.name + ": nothing more is coming");
    }
  }
  add_troubles(condition.troubles, report.states);
  return condition;
}

const std::string& Installation::revise(Revision revision) try {
  refusal_ = revision.refusal;
  if (!refusal_.empty() || editor_.reloads_instead(revision.config.text)) return refusal_;
  change_over(std::move(revision));
  editor_.start_over(config_.text);
  return refusal_;
} catch (const UserError& error) {
  return refusal_ = error.what();
}

Editor::Host Installation::editor_host() {
  const auto prepare = [this, file = config_.file, changes = config_.changes](
                           const std::string& text, const Rehearsal::Recordings& recordings) {
    const auto revision =
        std::make_shared<Revision>(Revision{.config = read_config_text(text, file, changes)});
    put_replays(recordings, revision->config);
    revision->conductor = std::make_unique<Conductor>(revision->config);
    return [this, revision] { change_over(std::move(*revision)); };
  };
  return {config_.file, config_.changes, prepare};
}

void Installation::change_over(Revision revision) {
  Config& fresh = revision.config;
  // First all that may refuse.
  const bool same_web = same_table(config_, fresh, "web");
  auto dashboard = same_web ? nullptr : open_dashboard(fresh, clock_);
  configure_outputs(fresh, false);
  // The dashboard knows the inputs by their old places. It listens again on its next turn.
  Conductor& conductor = performance_->conductor();
  conductor.on_sample = nullptr;
  conductor.on_reading = nullptr;
  try {
    performance_->reconfigure(fresh, std::move(*revision.conductor));
  } catch (const UserError&) {
    configure_outputs(config_, false);
    throw;
  }

  const Config old = std::exchange(config_, std::move(fresh));
  if (same_web && dashboard_) dashboard_->reconfigure(config_, config_.outputs);
  if (!same_web) {
    if (dashboard_) outputs_.unplug(*dashboard_);
    dashboard_ = std::move(dashboard);
    if (dashboard_) dashboard_->listen_again();  // the one before may have had its port
    if (dashboard_) outputs_.plug(*dashboard_);
  }
  performer_->reconfigure(config_.stage);
  if (old.mqtt != config_.mqtt) smart_home_.reset();
  configure_control();
  if (old.state_file != config_.state_file) held_.reset();
  if (!held_ && !config_.state_file.empty()) held_.emplace(config_.state_file).restore(conductor);
}

void Installation::close() {
  if (held_) held_->note(performance_->status());
  smart_home_.reset();
  osc_control_.reset();
  performer_.reset();
  performance_.reset();
  outputs_.close();
}

}  // namespace tarrean
