#include "runtime/outputs/output_thread.h"

#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>

namespace tarrean {
namespace {

constexpr std::size_t queue_size = 8192;
/// Room for the end of every note that can sound, and for what follows them.
constexpr std::size_t reserve = 1024;
constexpr Duration tending_period = std::chrono::milliseconds(250);

}  // namespace

struct OutputThread::Shared {
  std::shared_ptr<SlowOutput> output;
  boost::lockfree::spsc_queue<Event, boost::lockfree::capacity<queue_size>> queue;
  Bell work;
  Bell finished;
  std::atomic<bool> stopping = false;
  std::atomic<bool> stopped = false;

  void run() {
    for (Clock::Point next_tending = std::chrono::steady_clock::now() + tending_period;;) {
      work.wait_until(next_tending);
      const bool last_round = stopping;
      for (Event event; queue.pop(event);) output->play(event);
      if (last_round) break;
      if (std::chrono::steady_clock::now() < next_tending) continue;
      output->tend();
      next_tending = std::chrono::steady_clock::now() + tending_period;
    }
    stopped = true;
    finished.ring();
  }
};

OutputThread::OutputThread(std::shared_ptr<SlowOutput> output, Priority priority, Duration patience)
    : shared_(std::make_shared<Shared>()), patience_(patience) {
  shared_->output = std::move(output);
  thread_ = std::thread(&Shared::run, shared_);
  set_up_thread(thread_, "output", priority);
}

OutputThread::~OutputThread() {
  shared_->stopping = true;
  shared_->work.ring();
  const Clock::Point deadline = std::chrono::steady_clock::now() + patience_;
  while (!shared_->stopped && std::chrono::steady_clock::now() < deadline)
    shared_->finished.wait_until(deadline);
  shared_->stopped ? thread_.join() : thread_.detach();
}

void OutputThread::play(const Event& event) {
  const auto* message = std::get_if<MidiMessage>(&event.what);
  const bool begins = message && message->type() == MidiMessage::note_on;
  const bool ends = message && message->type() == MidiMessage::note_off;
  const std::size_t note = message ? message->channel() * 128 + message->number() : 0;
  const bool has_room = shared_->queue.write_available() > reserve || std::holds_alternative<End>(event.what);
  if (ends ? !sounding_[note] : !has_room) return;
  if (begins || ends) sounding_[note] = begins;
  shared_->queue.push(event);
  shared_->work.ring();
}

const SlowOutput& OutputThread::output() const { return *shared_->output; }

}  // namespace tarrean
