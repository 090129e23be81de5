#pragma once

#include "runtime/live/live_outputs.h"
#include "runtime/live/live_performance.h"

namespace tarrean {

/// The live page, /api/status and /metrics. It is one of the performance's outputs, and must outlive it.
/// The sequencer only ever hands it events, and the sensors' thread copies of the status: all else happens on
/// the server's thread.
class Dashboard final : public Output {
 public:
  /// How often to call `attend`.
  static constexpr Duration period = std::chrono::milliseconds(40);

  /// `config` has a [web] table. Throws UserError.
  explicit Dashboard(const Config& config);
  ~Dashboard() override;

  void play(const Event& event) override;

  /// On the performance's thread: carries out what browsers have asked, and sends them a frame.
  void attend(LivePerformance& performance, const std::vector<LiveOutputs::State>& outputs);

  /// For a configuration that has been read again, with the same [web] table.
  void reconfigure(const Config& config);

  /// Its address, or why it has none. The token is in it only if `with_token`.
  std::string state(bool with_token) const;
  int port() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tarrean
