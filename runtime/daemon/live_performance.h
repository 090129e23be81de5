#pragma once

#include <memory>

#include "base/platform/threads.h"
#include "runtime/core/performance.h"
#include "runtime/daemon/config.h"
#include "sensors/live/live_inputs.h"

namespace tarrean {

class Room;
class SensorArchives;

/// The core's host on the real clock. It listens on the thread that runs `io`, to which all its methods
/// belong, and plays on threads of its own until it is destroyed, which ends every note.
/// Destroy it only once `io` has stopped, and do not run `io` again.
class LivePerformance final : public Performance {
 public:
  struct Settings {
    std::uint64_t seed = 0;
    Priority priority = Priority::real_time;
    std::function<void(Conductor&)> prepare;  // if set, called before the first step is composed
  };

  /// `clock` is started on the first beat. Throws UserError, before any note.
  LivePerformance(boost::asio::io_context& io, const Config& config, Output& output, Clock& clock,
                  const Settings& settings);
  ~LivePerformance() override;

  /// Changes over to `config`, of which `fresh` was made, while composer and sequencer play on. Throws
  /// UserError, before anything has changed.
  void reconfigure(const Config& config, Conductor&& fresh);

  Instant now() const override { return clock_.now(); }
  const Playhead& playhead() const override;
  Status status() const override;
  void hear(std::size_t input, const Sample& sample) override;
  void apply() override;

  const LiveInputs& inputs() const;
  const SensorArchives& archives() const;
  /// A web server may keep it for longer than this object lives.
  const std::shared_ptr<Room>& room() const;
  bool has_priority() const;

 private:
  struct Parts;

  void adopt(const Config& config, Instant now);
  void look_at_date(Instant now);
  void hear_phones();
  void await_update();

  const Clock& clock_;
  bool has_hours_ = false;
  Instant next_look_{};
  std::vector<std::size_t> input_of_;  // for each live input, its place in the configuration
  std::unique_ptr<Parts> parts_;
};

}  // namespace tarrean
