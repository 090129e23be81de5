#pragma once

#include "runtime/control/osc_output.h"
#include "runtime/live/live_performance.h"

namespace tarrean {

/// What apps talk to over OSC: the control port, the status that OSC outputs send, and personal streams. It
/// belongs to the thread that runs `io`, and must go before `performance` and `outputs` do.
class Remote {
 public:
  Remote(boost::asio::io_context& io, const Config& config, LivePerformance& performance, OscOutputs& outputs,
         const Clock& clock);
  ~Remote();

  /// What has not changed stays open.
  void reconfigure(const Config& config);

  /// Adds a line for each of its connections.
  void report(std::vector<LiveOutputs::State>& states) const;

 private:
  class Parts;
  std::shared_ptr<Parts> parts_;
};

}  // namespace tarrean
