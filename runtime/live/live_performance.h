#pragma once

#include <memory>

#include "runtime/live/threads.h"
#include "runtime/operate/curfew.h"
#include "runtime/performance/conductor.h"

namespace tarrean {

class Players;
class SensorArchives;

/// A performance on the real clock. It listens on the thread that runs `io`, to which all its methods
/// belong, and plays on threads of its own until it is destroyed, which ends every note.
/// Destroy it only once `io` has stopped, and do not run `io` again.
class LivePerformance {
 public:
  struct Settings {
    std::uint64_t seed = 0;
    Priority priority = Priority::real_time;
    std::function<void(Conductor&)> prepare;  // if set, called before the first step is composed
  };

  /// `clock` is started on the first beat. Throws UserError, before any note.
  LivePerformance(boost::asio::io_context& io, const Config& config, Output& output, Clock& clock,
                  const Settings& settings);
  ~LivePerformance();

  /// Changes over to `config`, of which `fresh` was made, while composer and sequencer play on. Throws
  /// UserError, before anything has changed.
  void reconfigure(const Config& config, Conductor&& fresh);

  Instant now() const;
  Status status() const;

  /// For an input whose device another object keeps: a sample of it, and what `status` is to say of it.
  void hear(std::size_t input, const Sample& sample);
  void show_device(std::size_t input, InputStatus device);

  /// For overrides, which act within Conductor::period, and for `on_reading`.
  Conductor& conductor();
  Players& players();
  const LiveInputs& inputs() const;
  const Curfew& curfew() const;
  const SensorArchives& archives() const;

  /// Lets a command to the conductor act at once.
  void conduct();

  void panic();
  bool has_priority() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tarrean
