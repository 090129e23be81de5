#pragma once

#include <list>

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
  LiveOutputs::State state() const {
    return {name_, thread_.output().state(), thread_.output().in_trouble()};
  }
  StatusAnnouncer& status() { return status_; }

 private:
  class Music;

  std::string name_;
  LiveOutputs& outputs_;
  std::shared_ptr<Music> music_;
  OutputThread thread_;
  StatusAnnouncer status_;
};

/// All of a configuration's. Make them before the performance starts `clock`, or they miss its first notes.
class OscOutputs {
 public:
  OscOutputs(const Config& config, LiveOutputs& outputs, const Clock& clock);

  /// One whose table has not changed stays open.
  void reconfigure(const Config& old, const Config& fresh);

  bool empty() const { return open_.empty(); }
  auto begin() { return open_.begin(); }
  auto end() { return open_.end(); }

 private:
  void open_missing(const Config& config);

  LiveOutputs& outputs_;
  const Clock& clock_;
  std::list<OscOutput> open_;
};

}  // namespace tarrean
