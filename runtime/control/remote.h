#pragma once

#include "runtime/live/live_outputs.h"
#include "runtime/live/live_performance.h"

namespace tarrean {

/// What apps talk to over OSC: the control port, OSC outputs and personal streams.
class Remote {
 public:
  Remote(boost::asio::io_context& /*io*/, const Config& /*config*/, LivePerformance& /*performance*/,
         LiveOutputs& /*outputs*/, const Clock& /*clock*/) {}

  /// Adds a line for each of its connections.
  void report(std::vector<LiveOutputs::State>& /*states*/) const {}
};

}  // namespace tarrean
