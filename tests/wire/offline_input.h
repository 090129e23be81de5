#pragma once

#include "sensors/live/router.h"
#include "sensors/wire/osc_packet.h"
#include "sensors/wire/serial_decoder.h"
#include "tests/wire/senders.h"

namespace tarrean {

/// One input from its bytes to its samples, with no device and on a clock that the test moves.
class OfflineInput {
 public:
  explicit OfflineInput(const SourceSettings& settings)
      : router(
            plan_device(settings), [this] { return now; },
            [this](std::size_t, const Sample& sample) { samples.push_back(sample); }) {
    router.add_input(0, "it", plan_source(settings));
  }

  /// Both return the samples that came of it.
  std::string packet(std::string_view bytes, std::string_view sender = "phone") {
    return deliver(decode_osc_packet(bytes), sender);
  }
  std::string text(std::string_view bytes) { return deliver(decoder_.decode(bytes), {}); }

  TrafficCounts counts() const { return router.status(0)->counts; }

  Instant now = std::chrono::seconds(10);
  std::vector<Sample> samples;
  Router router;

 private:
  std::string deliver(const std::vector<Message>& messages, std::string_view sender) {
    const auto before = std::ssize(samples);
    router.deliver(messages, sender);
    return listed({samples.begin() + before, samples.end()});
  }

  SerialDecoder decoder_;
};

}  // namespace tarrean
