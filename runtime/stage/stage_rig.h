#pragma once

#include "runtime/live/live_outputs.h"
#include "runtime/live/live_performance.h"

namespace tarrean {

/// What a performer plays into: MIDI input, and the clock of a DAW. It belongs to the thread that runs `io`.
class StageRig {
 public:
  StageRig(boost::asio::io_context& io, const Config& config, LivePerformance& performance,
           LiveOutputs& outputs, const Clock& clock);
  ~StageRig();

  /// Call once the performance has taken `config`. Ports that are the same stay open, and a clock stays
  /// found.
  void reconfigure(const Config& config);

  /// Adds a line for each of its connections.
  void report(std::vector<LiveOutputs::State>& states) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace tarrean
