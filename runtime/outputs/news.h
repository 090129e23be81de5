#pragma once

#include <map>
#include <string>

#include "runtime/live/live_outputs.h"
#include "runtime/outputs/status_line.h"

namespace tarrean {

/// Tells the user what has changed about the devices and outputs. Each subject speaks at most once in two
/// seconds, so a loose cable cannot flood the log.
class News {
 public:
  explicit News(StatusLine& line) : line_(line) {}

  void tell(const Status& status, const std::vector<LiveOutputs::State>& outputs);

 private:
  struct Told {
    std::string words;
    Instant quiet_until{};
  };

  void tell(const std::string& subject, const std::string& name, const std::string& words, Instant now);

  StatusLine& line_;
  std::map<std::string, Told> told_;
};

}  // namespace tarrean
