#pragma once

#include "runtime/control/midi/performer_inputs.h"
#include "runtime/control/mqtt/smart_home.h"
#include "runtime/control/osc_control.h"
#include "runtime/daemon/config_watch.h"
#include "runtime/daemon/held_controls.h"
#include "runtime/daemon/live_performance.h"
#include "runtime/outputs/output_list.h"
#include "runtime/web/dashboard.h"
#include "sensors/live/wakeup.h"

namespace tarrean {

class VisitRecorder;

/// All that a configuration names, playing. It belongs to the thread that runs `io`, which must not run again
/// after `close` or the destructor.
class Installation {
 public:
  struct Report {
    Status status;
    std::vector<ConnectionState> states;  // of everything but the inputs
    Condition condition;
  };

  /// Records to `take` unless that is empty. Throws UserError.
  Installation(boost::asio::io_context& io, Config config, const std::filesystem::path& take,
               std::uint64_t seed, Clock& clock);

  /// How often to call `serve`.
  Duration period() const {
    return dashboard_ || !outputs_.empty() ? SlowOutput::status_period : std::chrono::milliseconds(100);
  }

  /// Serves the outputs, the ports, the dashboard and the broker. The dashboard's address holds its token
  /// only if `with_token`.
  Report serve(bool with_token);

  /// Changes over while the beat goes on. What has not changed stays open. Returns why the revision was
  /// refused, if it was; then nothing has changed.
  const std::string& revise(Revision revision);

  bool is_heard() const { return dashboard_ || !outputs_.empty() || config_.streams; }
  bool has_priority() const { return performance_->has_priority(); }

  /// Ends the music. Throws if a take could not be completed.
  void close();

 private:
  void configure_outputs(const Config& config, bool starting);
  void configure_visits(const Config& config);
  void open_takes(const std::filesystem::path& take);
  void configure_control();
  void change_over(Revision revision);
  Editor::Host editor_host();
  void add_own_states(Report& report) const;
  Condition condition_of(const Report& report) const;

  boost::asio::io_context& io_;
  const Clock& clock_;
  Config config_;
  std::optional<HeldControls> held_;
  std::vector<OutputSettings> takes_;      // of the command line or a fallback, which outlast any reload
  std::shared_ptr<VisitRecorder> visits_;  // outlasts its table, so that its pages are still deleted in time
  std::string refusal_;
  Editor editor_{editor_host(), config_.text};

  // Each of these may use those above it.
  std::unique_ptr<Dashboard> dashboard_;
  OutputList outputs_;
  std::optional<LivePerformance> performance_;
  std::optional<PerformerInputs> performer_;
  std::optional<OscControl> osc_control_;
  std::optional<SmartHome> smart_home_;
  Wakeup broker_spoke_{io_, [this] {
                         if (smart_home_) smart_home_->listen();
                       }};
};

}  // namespace tarrean
