#pragma once

#include "runtime/control/status_announcer.h"
#include "runtime/live/live_outputs.h"

namespace tarrean {

/// An [output.NAME] table with `osc`, plugged into `outputs` for as long as it lives. Music leaves from a
/// thread of its own, and the rest from the one that calls.
class OscOutput {
 public:
  OscOutput(const OscOutputSettings& settings, LiveOutputs& outputs, const Clock& clock);
  ~OscOutput();

  const std::string& name() const { return name_; }
  std::string state() const { return thread_.output().state(); }
  StatusAnnouncer& status() { return status_; }

 private:
  class Music;

  std::string name_;
  LiveOutputs& outputs_;
  std::shared_ptr<Music> music_;
  OutputThread thread_;
  StatusAnnouncer status_;
};

}  // namespace tarrean
