#pragma once

#include <vector>

#include "base/platform/clock.h"
#include "base/platform/mutex.h"
#include "tools/rigs/note_ledger.h"

struct _jack_client;
struct _jack_port;

namespace tarrean {

/// Stands for a synthesiser: a JACK client with the MIDI port "ear:in". It locks in JACK's thread, so its
/// server must be synchronous.
class JackListener {
 public:
  struct Heard {
    NoteLedger ledger;
    std::array<int, 128> levels{};  // of the first channel's controllers
    bool program = false;
  };

  struct Onset {
    std::uint32_t frame;  // since the listener's first
    Instant time;         // of that frame
  };

  /// Waits for the server that JACK_DEFAULT_SERVER names. It keeps the first `sound_length` of the sound.
  explicit JackListener(const Clock& clock, Duration sound_length = {});
  JackListener(const JackListener&) = delete;
  ~JackListener();

  Heard heard() const;

  std::vector<Onset> onsets() const;

  /// Connects that audio port to its own.
  void listen_to(const char* port);
  std::vector<float> sound() const;

 private:
  int process(std::uint32_t frames);

  const Clock& clock_;
  mutable Mutex mutex_;
  Heard heard_;
  std::vector<Onset> onsets_;
  std::vector<float> sound_;
  std::optional<std::uint32_t> first_frame_;
  _jack_client* client_ = nullptr;
  _jack_port *port_ = nullptr, *sound_port_ = nullptr;
};

}  // namespace tarrean
