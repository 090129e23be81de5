#include "runtime/control/midi/midi_input.h"

#include <boost/lockfree/spsc_queue.hpp>

#include "runtime/outputs/midi/connection.h"
#include "runtime/outputs/output_thread.h"
#include "sensors/live/wakeup.h"

namespace tarrean {

/// From the MIDI system's thread, which must not block, to Asio's.
class MidiInput::Inbound {
 public:
  explicit Inbound(std::function<void()> wake) : wake_(std::move(wake)) {}

  void post(const MidiMessage& message, Clock::Point time) {
    if (!queue_.push({message, time})) lost_ = true;
    wake_();
  }

  void report_loss() {
    lost_ = true;
    wake_();
  }

  void deliver(const Listener& listener) {
    // No more than are there now, so that a flood leaves the other inputs their turn.
    for (std::size_t count = queue_.read_available(); count > 0; --count, queue_.pop()) {
      listener.hear(queue_.front().message, queue_.front().time);
    }
    if (lost_.exchange(false)) listener.lose();
  }

 private:
  struct Arrived {
    MidiMessage message;
    Clock::Point time;
  };

  std::function<void()> wake_;
  boost::lockfree::spsc_queue<Arrived, boost::lockfree::capacity<4096>> queue_;
  std::atomic<bool> lost_ = false;
};

/// A MIDI system can hang an input as it can an output, so this too is kept by an OutputThread.
class MidiInput::Port final : public SlowOutput {
 public:
  Port(const PortSettings& port, const std::shared_ptr<Inbound>& inbound)
      : inbound_(inbound), connection_(port, [inbound](const MidiMessage& message, Clock::Point time) {
          inbound->post(message, time);
        }) {}

  /// The only event that it gets is the End.
  void play(const Event&) override {
    connection_.close();
    ended_ = true;
  }

  bool has_device() const override { return true; }

  void poll() override {
    if (ended_) return;
    const std::string words = connection_.poll();
    set_state(words, !connection_.is_up());
    const MidiEndpoint* endpoint = connection_.endpoint();
    const auto [present, arrivals, losses] = endpoint ? endpoint->connections() : MidiEndpoint::Connections();
    // A device that was plugged in again may be connected anew before it is missed.
    if (arrivals - present > departures_ || present < present_) inbound_->report_loss();
    departures_ = arrivals - present;
    present_ = present;
  }

 private:
  std::shared_ptr<Inbound> inbound_;
  MidiConnection connection_;
  int present_ = 0, departures_ = 0;
  bool ended_ = false;
};

struct MidiInput::Reader {
  Reader(boost::asio::io_context& io, const PortSettings& port, Listener to)
      : listener(std::move(to)),
        wakeup(io, [this] { inbound->deliver(listener); }),
        thread(std::make_unique<OutputThread>(std::make_shared<Port>(port, inbound), Priority::real_time,
                                              std::chrono::seconds(1))) {}
  ~Reader() {
    thread->play({.what = End{}});
    OutputThread::retire(std::move(thread));
  }

  Listener listener;
  Wakeup wakeup;
  std::shared_ptr<Inbound> inbound = std::make_shared<Inbound>(wakeup.trigger());
  std::unique_ptr<OutputThread> thread;
};

MidiInput::MidiInput(boost::asio::io_context& io, const PortSettings& port, Listener listener)
    : reader_(std::make_shared<Reader>(io, port, std::move(listener))) {}

MidiInput::~MidiInput() = default;

std::string MidiInput::state() const { return reader_->thread->output().state(); }
bool MidiInput::in_trouble() const { return reader_->thread->output().in_trouble(); }

}  // namespace tarrean
