#include "runtime/outputs/osc/osc_output.h"

#include "runtime/outputs/osc/music_announcer.h"
#include "runtime/outputs/osc/status_announcer.h"
#include "runtime/outputs/slow_output.h"

namespace tarrean {
namespace {

class OscOutput final : public SlowOutput {
 public:
  /// `delay` is added to time tags, to give the network time.
  OscOutput(const UdpAddress& to, Topics topics, Duration delay, const Clock& clock)
      : socket_(to.host),
        to_(to),
        clock_(clock),
        delay_(delay),
        music_({&socket_, to}, topics),
        status_({&socket_, to}, topics) {
    poll();
  }

  void play(const Event& event) override { music_.announce(event, clock_.point(delay_)); }

  void poll() override {
    const std::error_code failure = music_.failure();
    set_state(failure ? fmt::format("cannot send to {}: {}", to_.text(), failure.message())
                      : "sending OSC to " + to_.text(),
              bool(failure));
  }

  Priority priority() const override { return Priority::real_time; }
  void show_status(const Status& status) override { status_.announce(status); }

 private:
  const UdpSocket socket_;
  UdpAddress to_;
  const Clock& clock_;
  Duration delay_;
  MusicAnnouncer music_;
  StatusAnnouncer status_;
};

}  // namespace

std::optional<OutputSettings> read_osc_output(const Entry& table, std::span<const VoiceSettings>) {
  table.allow_only({"osc", "send", "delay"});
  const Entry osc = *table.find("osc");
  const UdpAddress to = read_udp_address(osc);
  if (to.host.is_any()) throw osc.error("an output sends: give the receiver's own address");
  const Topics topics = read_topics(table);
  const Duration delay = table.find("delay") ? table.find("delay")->duration({0, 5}) : Duration::zero();
  return OutputSettings{
      .open =
          [=](const OutputContext& context) {
            return std::make_shared<OscOutput>(to, topics, delay, context.clock);
          },
      .describe = [=] { return fmt::format("OSC to {}, with {}", to.text(), describe(topics)); }};
}

}  // namespace tarrean
