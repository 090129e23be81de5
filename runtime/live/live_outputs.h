#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/config/config.h"
#include "runtime/outputs/recorder.h"

namespace tarrean {

/// The outputs of a live performance, each on its own thread.
class LiveOutputs final : public Output {
 public:
  struct State {
    std::string name;
    std::string words;
  };

  /// Opens the configuration's outputs, and records to `take` unless that is empty. Throws UserError.
  LiveOutputs(const Config& config, const std::filesystem::path& take);

  void play(const Event& event) override;

  std::vector<State> states() const;

  /// Call after the performance has ended. Waits for the files, and briefly for the ports.
  /// Throws if a recording could not be completed.
  void close();

 private:
  void add(std::string name, std::shared_ptr<SlowOutput> output, Priority priority, Duration patience);
  void record_to(std::string name, const std::filesystem::path& path);

  std::vector<std::pair<std::string, std::unique_ptr<OutputThread>>> threads_;
  std::shared_ptr<Recorder> recorder_;
};

}  // namespace tarrean
