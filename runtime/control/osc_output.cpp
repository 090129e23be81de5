#include "runtime/control/osc_output.h"

#include <fmt/core.h>

#include "runtime/control/music_announcer.h"

namespace tarrean {

class OscOutput::Music final : public SlowOutput {
 public:
  Music(const OscOutputSettings& settings, Clock::Point origin)
      : socket(settings.to.host),
        to_(settings.to),
        origin_(origin + settings.delay),
        announcer_({&socket, to_}, settings.topics) {
    tend();
  }

  void play(const Event& event) override { announcer_.announce(event, origin_); }

  void tend() override {
    const std::error_code failure = announcer_.failure();
    set_state(failure ? fmt::format("cannot send to {}: {}", to_.text(), failure.message())
                      : "sending OSC to " + to_.text());
  }

  const UdpSocket socket;

 private:
  UdpAddress to_;
  Clock::Point origin_;
  MusicAnnouncer announcer_;
};

OscOutput::OscOutput(const OscOutputSettings& settings, LiveOutputs& outputs, const Clock& clock)
    : name_(settings.name),
      outputs_(outputs),
      music_(std::make_shared<Music>(settings, clock.point({}))),
      thread_(music_, Priority::real_time, std::chrono::seconds(1)),
      status_({&music_->socket, settings.to}, settings.topics) {
  outputs_.plug(thread_);
}

OscOutput::~OscOutput() { outputs_.unplug(thread_); }

}  // namespace tarrean
