#include "runtime/daemon/live_performance.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/platform/local_time.h"
#include "runtime/daemon/playback_threads.h"
#include "runtime/daemon/sensor_archives.h"
#include "runtime/web/join/room.h"
#include "sensors/live/wakeup.h"

namespace tarrean {

struct LivePerformance::Parts {
  SensorArchives archives;
  std::optional<PlaybackThreads> threads;
  LiveInputs inputs;
  Wakeup phones_spoke;
  std::shared_ptr<Room> room;
  boost::asio::steady_timer timer;
};

LivePerformance::LivePerformance(boost::asio::io_context& io, const Config& config, Output& output,
                                 Clock& clock, const Settings& settings)
    : Performance(config),
      clock_(clock),
      parts_(new Parts{
          .inputs = LiveInputs(
              io, config.live_sources(), [&clock] { return clock.now(); },
              [this](std::size_t device, const Sample& sample) { hear(input_of_[device], sample); }),
          .phones_spoke = Wakeup(io, [this] { hear_phones(); }),
          .timer = boost::asio::steady_timer(io)}) {
  parts_->room = std::make_shared<Room>([&clock] { return clock.now(); }, parts_->phones_spoke.trigger());
  adopt(config, {});
  if (settings.prepare) settings.prepare(conductor_);
  conductor_.set_sync(config.stage.first_sync);
  conductor_.update({}, {});
  parts_->threads.emplace(settings.seed, conductor_.steering(), conductor_.levels(), output, clock,
                          settings.priority, conductor_.sync());
  await_update();
}

LivePerformance::~LivePerformance() = default;

void LivePerformance::reconfigure(const Config& config, Conductor&& fresh) {
  parts_->inputs.reconfigure(config.live_sources());
  conductor_.take_over(std::move(fresh), now());
  adopt(config, now());
  apply();
}

void LivePerformance::adopt(const Config& config, Instant now) {
  has_hours_ = !config.hours.empty();
  look_at_date(now);
  input_of_.clear();
  for (std::size_t input = 0; input < config.sources.size(); ++input) {
    if (config.sources[input].live) input_of_.push_back(input);
  }
  parts_->room->configure(config.inputs);
  parts_->archives.configure(config, now);
}

void LivePerformance::look_at_date(Instant now) {
  if (has_hours_) conductor_.set_local_time(local_time());
  next_look_ = now + std::chrono::milliseconds(500);
}

const Playhead& LivePerformance::playhead() const { return parts_->threads->playhead(); }

Status LivePerformance::status() const {
  Status status = Performance::status();
  for (std::size_t device = 0; device < input_of_.size(); ++device)
    status.inputs[input_of_[device]].device = parts_->inputs.status(device);
  parts_->room->report(status.inputs);
  return status;
}

void LivePerformance::hear(std::size_t input, const Sample& sample) {
  Performance::hear(input, sample);
  apply();
  parts_->archives.add(input, sample);
}

void LivePerformance::hear_phones() {
  parts_->room->deliver(
      [this](std::size_t input, const Sample& sample) { Performance::hear(input, sample); });
  apply();
}

void LivePerformance::apply() {
  conductor_.update(now(), playhead());
  parts_->threads->conduct(conductor_.steering(), conductor_.levels(), conductor_.sync());
}

void LivePerformance::await_update() {
  parts_->timer.expires_at(clock_.point((now() / Conductor::period + 1) * Conductor::period));
  parts_->timer.async_wait([this](const boost::system::error_code& cancelled) {
    if (cancelled) return;
    parts_->threads->check();
    if (now() >= next_look_) look_at_date(now());
    apply();
    await_update();
  });
}

const LiveInputs& LivePerformance::inputs() const { return parts_->inputs; }
const SensorArchives& LivePerformance::archives() const { return parts_->archives; }
const std::shared_ptr<Room>& LivePerformance::room() const { return parts_->room; }
bool LivePerformance::has_priority() const { return parts_->threads->has_priority(); }

}  // namespace tarrean
