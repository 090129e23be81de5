#pragma once

#include "runtime/live/live_outputs.h"
#include "runtime/live/live_performance.h"

namespace tarrean {

/// What a performer plays into: MIDI input, and the clock of a DAW.
class StageRig {
 public:
  StageRig(boost::asio::io_context& /*io*/, const Config& /*config*/, LivePerformance& /*performance*/,
           LiveOutputs& /*outputs*/, const Clock& /*clock*/) {}

  /// Adds a line for each of its connections.
  void report(std::vector<LiveOutputs::State>& /*states*/) const {}
};

}  // namespace tarrean
