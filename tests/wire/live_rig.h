#pragma once

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <functional>

#include "sensors/live/live_inputs.h"
#include "tests/wire/senders.h"

namespace tarrean {

/// Live inputs on a loop that runs only while the test waits for something.
class LiveRig {
 public:
  explicit LiveRig(const std::vector<SourceSettings>& settings)
      : samples(settings.size()),
        inputs(
            io, settings, [this] { return now(); },
            [this](std::size_t input, const Sample& sample) { samples[input].push_back(sample); }) {}

  Instant now() const { return std::chrono::steady_clock::now() - start_; }

  /// The limit is long, for a loaded machine, and is reached only by a test that fails.
  bool until(const std::function<bool()>& done) {
    const Instant limit = now() + std::chrono::seconds(40);
    while (!done() && now() < limit) io.run_one_for(std::chrono::milliseconds(20));
    return done();
  }
  bool until_open() {
    return until([&] { return inputs.status(0).open; });
  }
  bool until_state(std::string_view words) {
    return until([&] { return inputs.status(0).state.find(words) != std::string::npos; });
  }
  std::string heard(std::size_t input, std::size_t count) {
    until([&] { return samples[input].size() >= count; });
    return listed(samples[input]);
  }

  boost::asio::io_context io;
  std::vector<std::vector<Sample>> samples;
  LiveInputs inputs;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A shell command that runs as long as this object lasts.
class Background {
 public:
  explicit Background(const std::string& command) {
    const std::string line = "exec " + command;
    const char* arguments[] = {"sh", "-c", line.c_str(), nullptr};
    if (posix_spawnp(&id_, "sh", nullptr, nullptr, const_cast<char**>(arguments), environ) != 0) std::abort();
  }
  Background(const Background&) = delete;
  ~Background() { stop(); }

  /// Its exit status, or -1 if the signal killed it.
  int stop() {
    int status = 0;
    if (id_ == 0) return -1;
    kill(id_, SIGTERM);
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace tarrean
