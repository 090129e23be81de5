#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "base/time.h"

struct _jack_client;

namespace tarrean {

/// An idle client of the JACK server, to learn what RtMidi does not tell: whether the server still runs.
/// RtMidi spins for ever once its buffer for a dead server is full.
class JackWatch {
 public:
  /// Null when no server answers within 3 s. Hold the result for as long as any other JACK client of ours:
  /// libjack frees a dead server's clients when the next is opened, so none is opened until all have let go.
  static std::shared_ptr<JackWatch> of_running_server();
  ~JackWatch();

  /// Changes with each period that the server processes.
  std::uint32_t frame() const;
  Duration period() const;
  bool shut_down() const { return shut_down_; }

  /// How many listen to "client:port".
  int listeners(const std::string& port) const;

 private:
  static std::shared_ptr<JackWatch> open();

  _jack_client* client_ = nullptr;
  std::atomic<bool> shut_down_ = false;
};

}  // namespace tarrean
