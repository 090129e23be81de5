#include "tools/bench/answering.h"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <random>

#include "runtime/daemon/live_performance.h"
#include "runtime/outputs/midi/midi_port.h"
#include "runtime/outputs/output_thread.h"
#include "tools/rigs/loopback_sender.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// Stands before a port on its thread, and reads the clock once the port has sent a message.
class AnswerProbe final : public SlowOutput {
 public:
  static constexpr double tempo = 120;

  explicit AnswerProbe(const Clock& clock) : clock_(clock) {}

  void play(const Event& event) override {
    port.play_at(event, due());
    const Instant now = clock_.now();
    if (const auto* midi_clock = std::get_if<MidiClock>(&event.what); midi_clock && midi_clock->count > 0)
      result.clock_lateness.push_back(1000 * (to_seconds(now) - double(midi_clock->count) * 60 / tempo / 24));
    // Composed notes begin on whole clocks. An answer that happens to is not counted.
    const auto* message = std::get_if<MidiMessage>(&event.what);
    const bool off_grid = event.position.count % MidiClock::spacing.count != 0;
    if (message && message->type() == MidiMessage::note_on && off_grid) {
      // An answer so late that the next tap has been sent still belongs to its own.
      const Instant tap = tapped_at.load();
      result.packet_to_note.push_back(1000 *
                                      to_seconds(now - (tap < event.time ? tap : tapped_before.load())));
    }
  }
  void poll() override { port.poll(); }

  MidiPort port{{.client = "Tarrean bench"}, {.clock = true}};
  std::atomic<Instant> tapped_at{}, tapped_before{};
  Answering result;

 private:
  const Clock& clock_;
};

}  // namespace

Answering measure_answering(Duration length) {
  const LoopbackSender sender;
  const Config config =
      read_config({}, {fmt::format("music={{tempo={}, energy=0.9}}", AnswerProbe::tempo),
                       fmt::format("input.pad={{kind='onset', osc={}, address='/pad'}}", sender.port()),
                       "map={from='pad.onset', to='accent'}", "output.a={midi='Tarrean bench', clock=true}"});
  Clock clock;
  const auto probe = std::make_shared<AnswerProbe>(clock);
  Answering& result = probe->result;
  probe->poll();
  result.port = probe->port.state();
  {
    boost::asio::io_context io(1);
    OutputThread output(probe, Priority::real_time, 1min, &clock);
    LivePerformance performance(io, config, output, clock, {.seed = 1});
    result.real_time = performance.has_priority();
    std::thread pad([&] {
      // Uneven gaps, so that taps meet every phase of the timers and of the composer.
      std::minstd_rand random;
      for (std::this_thread::sleep_for(100ms); clock.now() < length - 100ms; ++result.taps) {
        probe->tapped_before = probe->tapped_at.load();
        probe->tapped_at = clock.now();
        sender.send_osc("/pad", 0.8F);
        std::this_thread::sleep_for(70ms + 1us * (random() % 40'000));
      }
    });
    // Or it could lose the processor between reading the clock and sending.
    set_up_thread(pad, "pad", Priority::real_time);
    io.run_until(clock.point(length));
    pad.join();
  }
  return result;
}

}  // namespace tarrean
