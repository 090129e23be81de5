#pragma once

#include "runtime/control/remote.h"
#include "runtime/mqtt/smart_home.h"
#include "runtime/operate/config_watch.h"
#include "runtime/operate/held_controls.h"
#include "runtime/operate/presence.h"
#include "runtime/operate/switchboard.h"
#include "runtime/stage/stage_rig.h"
#include "runtime/web/dashboard.h"

namespace tarrean {

/// All that a configuration names, playing. It belongs to the thread that runs `io`, which must not run again
/// after `close` or the destructor.
class Installation {
 public:
  struct Report {
    Status status;
    std::vector<LiveOutputs::State> states;  // of everything but the inputs
    Condition condition;
  };

  /// Records to `take` unless that is empty. Throws UserError.
  Installation(boost::asio::io_context& io, Config config, const std::filesystem::path& take,
               std::uint64_t seed, Clock& clock);

  /// How often to call `attend`.
  Duration period() const { return dashboard_ ? Dashboard::period : std::chrono::milliseconds(100); }

  /// Watches the room, and serves the dashboard and the broker. The dashboard's address holds its token only
  /// if `with_token`.
  Report attend(bool with_token);

  /// Changes over while the beat goes on. What has not changed stays open. Returns why the revision was
  /// refused, if it was; then nothing has changed.
  const std::string& revise(Revision revision);

  bool is_heard() const {
    return dashboard_ || !outputs_.states().empty() || !config_.control.outputs.empty() ||
           config_.control.streams;
  }
  bool has_priority() const { return performance_->has_priority(); }

  /// Ends the music. Throws if a take could not be completed.
  void close();

 private:
  void prepare(Conductor& conductor);
  void change_over(Revision revision);
  void open_smart_home();
  void add_own_states(std::vector<LiveOutputs::State>& states) const;
  Condition condition_of(const Report& report) const;

  boost::asio::io_context& io_;
  const Clock& clock_;
  Config config_;
  std::optional<HeldControls> held_;
  Presence presence_;
  std::string refusal_;

  // Each of these may use those above it.
  std::unique_ptr<Dashboard> dashboard_;
  LiveOutputs outputs_;
  OscOutputs osc_outputs_;
  Switchboard audience_;
  std::optional<LivePerformance> performance_;
  std::optional<StageRig> stage_;
  std::optional<Remote> remote_;
  std::optional<SmartHome> smart_home_;
};

}  // namespace tarrean
