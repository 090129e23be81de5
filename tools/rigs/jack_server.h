#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>
#include <thread>

#include "runtime/outputs/output_thread.h"
#include "tools/rigs/child_process.h"

namespace tarrean {

/// Points this process and its children at a JACK server of their own, which need not be running.
inline std::string use_private_jack() {
  const std::string name = fmt::format("tarrean-test-{}", getpid());
  setenv("JACK_DEFAULT_SERVER", name.c_str(), 1);
  setenv("JACK_NO_START_SERVER", "1", 1);
  setenv("JACK_NO_AUDIO_RESERVATION", "1", 1);
  return name;
}

/// What `jack_lsp` prints with these options. At times it never ends, so its status says nothing.
inline std::string jack_ports(std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"stdbuf", "-oL", "jack_lsp"});
  ChildProcess list(std::move(options));
  list.finish(std::chrono::seconds(5));
  return list.output();
}

/// That server, on the dummy driver at 48 kHz. It is synchronous, so that it waits for a slow client and
/// loses nothing: for ten times `timeout_ms`, and just as long for one that was killed.
struct JackServer {
  static constexpr int frames_a_second = 48'000;

  explicit JackServer(int timeout_ms = 500, int period = 512)
      : process({"jackd", "-n", use_private_jack(), "-S", "-t", std::to_string(timeout_ms), "-d", "dummy",
                 "-r", std::to_string(frames_a_second), "-p", std::to_string(period)}) {
    for (const Clock clock; jack_ports().find("system:") == std::string::npos;
         std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      if (clock.now() > std::chrono::minutes(1)) throw std::runtime_error("the JACK server did not start");
    }
  }

  /// Ports that were opened in this process close in the background.
  ~JackServer() { OutputThread::await_retired(); }

  ChildProcess process;
};

}  // namespace tarrean
