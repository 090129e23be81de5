#include "runtime/live/live_performance.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/user_error.h"
#include "runtime/live/players.h"
#include "runtime/outputs/unused_name.h"
#include "sensors/recording/recording_writer.h"

namespace tarrean {

class LivePerformance::State {
 public:
  State(boost::asio::io_context& io, const Config& config, Output& output, Clock& clock,
        const Settings& settings)
      : conductor(config), clock_(clock), say_(settings.say), timer_(io) {
    std::vector<SourceSettings> sources;
    for (std::size_t index = 0; index < config.inputs.size(); ++index) {
      const InputConfig& input = config.inputs[index];
      if (!input.live) continue;
      sources.push_back(*input.live);
      devices_.push_back({index, input.record.empty() ? nullptr : start_recording(input)});
    }
    conductor.update({}, {});
    players.emplace(settings.seed, conductor.steering(), conductor.levels(), output, clock, settings.priority,
                    config.stage.first_sync);
    inputs.emplace(
        io, sources, [&clock] { return clock.now(); },
        [this](std::size_t device, const Sample& sample) { hear(devices_[device], sample); });
    for (std::size_t device = 0; device < devices_.size(); ++device) {
      conductor.allow_silence(devices_[device].input, inputs->status(device).timeout);
    }
    await_update({});
  }

  Status status() {
    Status status = conductor.status(clock_.now(), players->playhead());
    for (std::size_t device = 0; device < devices_.size(); ++device) {
      status.inputs[devices_[device].input].device = inputs->status(device);
    }
    for (const auto& [input, device] : others_devices) status.inputs[input].device = device;
    return status;
  }

  Instant now() const { return clock_.now(); }

  void update(Instant now) {
    conductor.update(now, players->playhead());
    players->conduct(conductor.steering(), conductor.levels());
  }

  void hear(std::size_t input, const Sample& sample) {
    const Instant now = clock_.now();
    conductor.hear(input, sample, now);
    update(now);
  }

  std::map<std::size_t, InputStatus> others_devices;
  Conductor conductor;
  std::optional<Players> players;
  std::optional<LiveInputs> inputs;

 private:
  struct Device {
    std::size_t input;
    std::unique_ptr<RecordingWriter> recording;
  };

  std::unique_ptr<RecordingWriter> start_recording(const InputConfig& input) const {
    const std::filesystem::path path = claim_unused_name(input.record);
    say_(fmt::format("{}: storing its readings in {}", input.name, path.string()));
    return std::make_unique<RecordingWriter>(path);
  }

  void hear(Device& device, const Sample& sample) {
    hear(device.input, sample);
    if (device.recording && !device.recording->write(sample)) {
      say_(device.recording->failure());
      device.recording.reset();
    }
  }

  void await_update(Instant now) {
    timer_.expires_at(clock_.point((now / Conductor::period + 1) * Conductor::period));
    timer_.async_wait([this](const boost::system::error_code& cancelled) {
      if (cancelled) return;
      players->check();
      const Instant woken = clock_.now();
      update(woken);
      await_update(woken);
    });
  }

  const Clock& clock_;
  Say say_;
  std::vector<Device> devices_;
  boost::asio::steady_timer timer_;
};

LivePerformance::LivePerformance(boost::asio::io_context& io, const Config& config, Output& output,
                                 Clock& clock, const Settings& settings)
    : state_(std::make_unique<State>(io, config, output, clock, settings)) {}

LivePerformance::~LivePerformance() = default;

Status LivePerformance::status() const { return state_->status(); }
Instant LivePerformance::now() const { return state_->now(); }
void LivePerformance::hear(std::size_t input, const Sample& sample) { state_->hear(input, sample); }
void LivePerformance::show_device(std::size_t input, InputStatus device) {
  state_->others_devices[input] = std::move(device);
}
Players& LivePerformance::players() { return *state_->players; }
Conductor& LivePerformance::conductor() { return state_->conductor; }
const LiveInputs& LivePerformance::inputs() const { return *state_->inputs; }
void LivePerformance::conduct() { state_->update(now()); }
void LivePerformance::panic() { state_->players->panic(); }
bool LivePerformance::has_priority() const { return state_->players->has_priority(); }

}  // namespace tarrean
