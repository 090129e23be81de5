#pragma once

#include <jack/types.h>

#include <mutex>

#include "runtime/endurance/note_ledger.h"
#include "runtime/live/clock.h"

namespace tarrean {

/// Stands for a synthesiser: a JACK client with the MIDI port "ear:in". It locks in JACK's thread, so its
/// server must be synchronous.
class JackEar {
 public:
  struct Heard {
    NoteLedger ledger;
    std::array<int, 128> levels{};  // of the first channel's controllers
    bool program = false;
  };

  /// Waits for the server that JACK_DEFAULT_SERVER names.
  explicit JackEar(const Clock& clock);
  JackEar(const JackEar&) = delete;
  ~JackEar();

  Heard heard() const;

 private:
  int process(jack_nframes_t frames);

  const Clock& clock_;
  mutable std::mutex mutex_;
  Heard heard_;
  jack_client_t* client_ = nullptr;
  jack_port_t* port_ = nullptr;
};

}  // namespace tarrean
