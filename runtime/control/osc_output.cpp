#include "runtime/control/osc_output.h"

#include <fmt/core.h>

#include "runtime/control/music_announcer.h"

namespace tarrean {

class OscOutput::Music final : public SlowOutput {
 public:
  Music(const OscOutputSettings& settings, const Clock& clock)
      : socket(settings.to.host),
        to_(settings.to),
        clock_(clock),
        delay_(settings.delay),
        announcer_({&socket, to_}, settings.topics) {
    tend();
  }

  void play(const Event& event) override { announcer_.announce(event, clock_.point(delay_)); }

  void tend() override {
    const std::error_code failure = announcer_.failure();
    set_state(failure ? fmt::format("cannot send to {}: {}", to_.text(), failure.message())
                      : "sending OSC to " + to_.text(),
              bool(failure));
  }

  const UdpSocket socket;

 private:
  UdpAddress to_;
  const Clock& clock_;
  Duration delay_;
  MusicAnnouncer announcer_;
};

OscOutput::OscOutput(const OscOutputSettings& settings, LiveOutputs& outputs, const Clock& clock)
    : name_(settings.name),
      outputs_(outputs),
      music_(std::make_shared<Music>(settings, clock)),
      thread_(music_, Priority::real_time, std::chrono::seconds(1)),
      status_({&music_->socket, settings.to}, settings.topics) {
  outputs_.plug(thread_);
}

OscOutput::~OscOutput() { outputs_.unplug(thread_); }

OscOutputs::OscOutputs(const Config& config, LiveOutputs& outputs, const Clock& clock)
    : outputs_(outputs), clock_(clock) {
  open_missing(config);
}

void OscOutputs::reconfigure(const Config& old, const Config& fresh) {
  open_.remove_if(
      [&](const OscOutput& output) { return !same_table(old, fresh, "output." + output.name()); });
  open_missing(fresh);
}

void OscOutputs::open_missing(const Config& config) {
  for (const OscOutputSettings& output : config.control.outputs) {
    if (std::ranges::count(open_, output.name, &OscOutput::name) == 0)
      open_.emplace_back(output, outputs_, clock_);
  }
}

}  // namespace tarrean
