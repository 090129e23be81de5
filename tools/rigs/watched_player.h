#pragma once

#include "base/platform/hand_over.h"
#include "tools/rigs/child_process.h"

namespace tarrean {

/// Waits until a `tarrean run` says where its dashboard is. Throws if it never does.
int await_dashboard_port(ChildProcess& player);

/// `tarrean run` in a process of its own, seen from outside as an operator sees it.
class WatchedPlayer {
 public:
  /// `changes`: its configuration, as the values of --set. Returns once it plays.
  explicit WatchedPlayer(const std::vector<std::string>& changes,
                         const std::string& program = program_beside("tarrean"),
                         const std::string& file = "/dev/null");

  /// A line of /metrics, by all that stands between "tarrean_" and its value. NaN if there is none.
  double metric(std::string_view name) const;
  std::string fetch(std::string_view target) const;

  int port() const { return web_port_; }
  ChildProcess& process() { return process_; }

 private:
  ChildProcess process_;
  int web_port_ = await_dashboard_port(process_);
};

}  // namespace tarrean
